package diag

// A Rule is the short, stable name of a kind of finding.
type Rule string

// Rules about reading and writing files.
const (
	Syntax        Rule = "syntax"
	DuplicateKey  Rule = "duplicate-key"
	MergeOverride Rule = "merge-override"
	RetypedKey    Rule = "retyped-key"
	Limit         Rule = "limit"
	FileError     Rule = "file-error"
	InternalError Rule = "internal-error"
	Unchecked     Rule = "partly-checked"
	UnusedIgnore  Rule = "unused-ignore"
)

// Rules about kinds, versions, fields and types.
const (
	MissingType     Rule = "missing-type"
	UnknownKind     Rule = "unknown-kind"
	UnknownVersion  Rule = "unknown-version"
	RemovedAPI      Rule = "removed-api"
	DeprecatedAPI   Rule = "deprecated-api"
	UnavailableAPI  Rule = "unavailable-api"
	DisabledAPI     Rule = "disabled-api"
	UnknownField    Rule = "unknown-field"
	FieldTooNew     Rule = "field-too-new"
	RemovedField    Rule = "removed-field"
	DroppedField    Rule = "dropped-field"
	WrongType       Rule = "wrong-type"
	InvalidQuantity Rule = "invalid-quantity"
	InvalidBase64   Rule = "invalid-base64"
	MissingSchema   Rule = "missing-schema"
)

// Rules about what the server's validation refuses or warns of.
const (
	RequiredField     Rule = "required-field"
	InvalidValue      Rule = "invalid-value"
	InvalidName       Rule = "invalid-name"
	InvalidLabel      Rule = "invalid-label"
	UnsupportedValue  Rule = "unsupported-value"
	OutOfRange        Rule = "out-of-range"
	DuplicateValue    Rule = "duplicate-value"
	ForbiddenField    Rule = "forbidden-field"
	ConflictingFields Rule = "conflicting-fields"
	SelectorMismatch  Rule = "selector-mismatch"
	UndefinedName     Rule = "undefined-name"
	InvalidExpression Rule = "invalid-expression"
	InvalidSchema     Rule = "invalid-schema"
	FailedRule        Rule = "failed-rule"
	ServerWarning     Rule = "server-warning"
)

// Rules about conversion.
const (
	KeptDefault      Rule = "kept-default"
	ChangedDefault   Rule = "changed-default"
	ConversionNote   Rule = "conversion-note"
	ManualConversion Rule = "manual-conversion"
	LossyConversion  Rule = "lossy-conversion"
	UnsafeConversion Rule = "unsafe-conversion"
	NoSuccessor      Rule = "no-successor"
	ReleaseNeeded    Rule = "release-needed"
	StaleReference   Rule = "stale-reference"
	CannotEdit       Rule = "cannot-edit"
)

// StopsRun reports whether the rule means that kconv could not do its work. Such a finding cannot be hidden.
func (r Rule) StopsRun() bool { return r == FileError || r == InternalError }
