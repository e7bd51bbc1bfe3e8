// Package checkfile reads and runs checks that are written as data: the built-in packs, and users' own.
//
// Parse reads a file's checks, which is enough to describe them. NewProgram compiles those that are wanted:
//
//	checks, err := checkfile.Parse("policy.yaml", text)
//	program, err := checkfile.NewProgram(checks)
//	program.Run(pass, object)
package checkfile

import (
	"github.com/kconv/kconv/internal/rulefile"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

// The targets that are not kinds.
const (
	TargetAny       = "any"
	TargetPod       = "pod"
	TargetContainer = "container"
)

// A Check is one entry of a file's checks.
type Check struct {
	Name     diag.Rule
	Severity diag.Severity
	// Summary says in a line what the check finds, and Reason why that matters.
	Summary, Reason string
	// Targets are kinds, such as Service or Certificate.cert-manager.io, or one of the Target constants.
	Targets []string
	// Bad and Good are the examples: YAML text, a map, or nil.
	Bad, Good *manifest.Node
	// Trusted marks a built-in check. It is spared the cost limit, which is slow to enforce, and only the tests run its examples.
	Trusted bool

	// each leads from the target to a list or map whose values are checked, and path from there to the field to report.
	each, path        []string
	when, cel, schema *manifest.Node
	message, help     template
	entry             *manifest.Node
	file              *rulefile.File
}

// Errorf returns a fault of the check, with the file and line of its name.
func (c *Check) Errorf(format string, args ...any) error {
	return c.file.Errorf(c.entry.Get("name"), format, args...)
}

// fits reports whether the check's kinds include one. A kind named without a group is that kind in any group.
func (c *Check) fits(kind apis.GroupKind) bool {
	for _, target := range c.Targets {
		if target == TargetAny || target == kind.Kind || (len(target) == len(kind.Kind)+1+len(kind.Group) && target == kind.String()) {
			return true
		}
	}
	return false
}
