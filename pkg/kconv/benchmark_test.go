package kconv_test

import (
	"context"
	"flag"
	"io"
	"path/filepath"
	"testing"

	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/kconv"
)

var workloads = flag.String("workloads", "", "folder of inputs for BenchmarkWorkloads, as docs/performance.md describes")

// BenchmarkWorkloads times the library's entry points. Its profile also guides the build.
func BenchmarkWorkloads(b *testing.B) {
	if *workloads == "" {
		b.Skip("name the inputs with -workloads")
	}
	packs := []string{"references", "security", "reliability", "pod-security-baseline", "pod-security-restricted"}
	for _, w := range []struct {
		name, input string
		run         func(context.Context, []string, kconv.Options) (*diag.Report, error)
		options     kconv.Options
	}{
		{"one", "one.yaml", kconv.Lint, kconv.Options{}},
		{"hook", "hook", kconv.Lint, kconv.Options{}},
		{"tree", "tree", kconv.Lint, kconv.Options{}},
		{"stream", "stream.yaml", kconv.Lint, kconv.Options{}},
		{"packs", "tree", kconv.Lint, kconv.Options{Enable: packs}},
		{"convert", "legacy", kconv.Convert, kconv.Options{Mode: kconv.Print, Output: io.Discard}},
	} {
		b.Run(w.name, func(b *testing.B) {
			b.ReportAllocs()
			w.options.Release = 34
			for b.Loop() {
				if report, err := w.run(b.Context(), []string{filepath.Join(*workloads, w.input)}, w.options); err != nil || report.Incomplete() {
					b.Fatalf("the run failed: %v", err)
				}
			}
		})
	}
}
