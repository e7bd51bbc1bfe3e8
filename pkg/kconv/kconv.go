// Package kconv lints Kubernetes manifests and converts them between API versions, offline.
//
//	report, err := kconv.Lint(ctx, []string{"deploy"}, kconv.Options{Release: 34})
//
// Paths are read from the operating system, or from Options.FS. The path "-" reads Options.Stdin.
// All functions are safe for concurrent use.
package kconv

import (
	"context"
	"io"

	"github.com/kconv/kconv/internal/engine"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/diag"
)

type (
	// Options configure a run. The zero value reads the operating system's files and changes none.
	Options = engine.Options
	// Globs select paths as the lines of a .gitignore file would.
	Globs = engine.Globs
	// Severities sets the severity of rules in some or all files.
	Severities = engine.Severities
	// A Mode says what becomes of converted or fixed text.
	Mode = engine.Mode
	// A Syntax is a way to print manifests.
	Syntax = engine.Syntax
)

// The modes.
const (
	// Check only counts the changes.
	Check = engine.Check
	// Print writes every manifest, changed or not, to Options.Output.
	Print = engine.Print
	// Diff writes a patch to Options.Output.
	Diff = engine.Diff
	// Write replaces the files, or passes them to Options.Save.
	Write = engine.Write
)

// The syntaxes.
const (
	YAML = engine.YAML
	JSON = engine.JSON
)

// Off, as a rule's severity, switches it off.
const Off = engine.Off

// NewScheme returns the built-in kinds with their conversions, defaults and validation.
// A program may add kinds of its own before it passes the scheme in Options.
func NewScheme() *apis.Scheme { return engine.NewScheme() }

// Lint checks the manifests in files and folders. Faults in them, and files that cannot be read, are
// diagnostics; an error means that the run itself could not be done.
func Lint(ctx context.Context, paths []string, options Options) (*diag.Report, error) {
	return engine.Lint(ctx, paths, options)
}

// Convert moves the manifests in files and folders to other API versions, and delivers the result as
// Options.Mode says. If an output version fits no object, it returns both the report and an error.
func Convert(ctx context.Context, paths []string, options Options) (*diag.Report, error) {
	return engine.Convert(ctx, paths, options)
}

// LintReader checks one stream of manifests.
func LintReader(ctx context.Context, r io.Reader, options Options) (*diag.Report, error) {
	options.Stdin = r
	return Lint(ctx, []string{"-"}, options)
}

// ConvertReader converts one stream of manifests, and writes all of it to w.
func ConvertReader(ctx context.Context, w io.Writer, r io.Reader, options Options) (*diag.Report, error) {
	options.Stdin, options.Output, options.Mode = r, w, Print
	return Convert(ctx, []string{"-"}, options)
}
