package diag

// A Reason says why something was skipped or only partly checked.
type Reason string

// Why a file or document was skipped.
const (
	NotAManifest Reason = "not-a-manifest"
	ToolConfig   Reason = "tool-config"
	Excluded     Reason = "excluded"
	Unreadable   Reason = "unreadable"
)

// Why an object was only partly checked.
const (
	NoSchema    Reason = "no-schema"
	Template    Reason = "template"
	Patch       Reason = "patch"
	Placeholder Reason = "placeholder"
	Encrypted   Reason = "encrypted"
)

// A Summary counts what a run saw.
type Summary struct {
	Files    int `json:"files"`
	Objects  int `json:"objects"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
	// Converted counts the objects moved to another version, and Manual those left to a person.
	Converted     int            `json:"converted"`
	Manual        int            `json:"manual"`
	Skipped       map[Reason]int `json:"skipped"`
	PartlyChecked map[Reason]int `json:"partlyChecked"`
	// NoSchemaKinds counts the objects with no schema by kind.
	NoSchemaKinds map[string]int `json:"noSchemaKinds,omitempty"`
	// Fixable counts the findings that --fix would mend, and Fixed those that it has.
	Fixable int `json:"fixable"`
	Fixed   int `json:"fixed"`
	// Suppressed counts the findings hidden by a comment or a baseline.
	Suppressed int `json:"suppressed"`
	// ChangedFiles counts the files whose text changed, or would.
	ChangedFiles int `json:"changedFiles"`
	// Release is the target release, and OldestRelease the oldest that serves all of a conversion's output.
	Release       string `json:"kubernetesVersion"`
	OldestRelease string `json:"oldestRelease,omitempty"`
}

// A Skip is a file or document that was not checked.
type Skip struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason Reason `json:"reason"`
}

// A Report is the outcome of a run, in path and line order.
type Report struct {
	Diagnostics []Diagnostic `json:"diagnostics"`
	Summary     Summary      `json:"summary"`
	// Skips is filled in only on request.
	Skips []Skip `json:"skips,omitempty"`
}
