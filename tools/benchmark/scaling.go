//go:build unix

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A job is a command on a generated input.
type job struct {
	name string
	// size is the usual number of things, which input turns into files.
	size  int
	input func(size int) files
	args  string
}

func jobs() []job {
	all := []job{
		{"convert -w, files", 500, spread(oldWorkload), "convert -w"},
		{"convert --diff, files", 500, spread(oldWorkload), "convert --diff"},
		{"convert --diff, objects in one file", 500, stream(oldWorkload), "convert --diff"},
		{"convert -w, items of a List", 5000, list(oldWorkload), "convert -w"},
		{"convert -w, fields of a CRD", 2000, oldDefinition, "convert -w"},
		{"lint --fix, files", 500, spread(fixable), "lint --fix"},
		{"lint --fix, items of a List", 1000, list(fixable), "lint --fix"},
		{"lint, items of a List", 5000, list(application), "lint"},
		{"plan, files", 500, spread(oldWorkload), "plan --from 1.20"},
		{"every pack, objects that refer to each other", 5000, stream(application), "lint --enable " + everyPack},
		{"lint, fields of a CRD with CEL", 200, definitionWithRules, "lint"},
		{"lint, custom resources", 1000, customResources, "lint"},
		{"lint, charts", 100, charts, "lint"},
		{"convert -w, charts", 100, charts, "convert -w"},
		{"lint, bases with three overlays each", 100, overlays(true), "lint"},
		{"convert -w, bases with three overlays each", 100, overlays(true), "convert -w"},
		{"convert -w, bases under the same three overlays", 100, overlays(false), "convert -w"},
		{"lint, findings in one object", 1000, faultyObject, "lint"},
	}
	for _, format := range []string{"text", "json", "sarif", "junit", "github", "gitlab", "markdown"} {
		all = append(all, job{"--format " + format + ", findings in one file", 1000, stream(fixable), "lint --format " + format})
	}
	return all
}

// scale times each job at its usual size and at ten times that.
func scale(kconv, only string, runs int) error {
	fmt.Println("| Job, and what is counted | Count | Time | Memory | Time at 10x | Memory at 10x |")
	fmt.Println("|---|--:|--:|--:|--:|--:|")
	for _, j := range jobs() {
		if !strings.Contains(j.name, only) {
			continue
		}
		usual, usualErr := j.time(kconv, j.size, runs)
		large, largeErr := j.time(kconv, 10*j.size, runs)
		if err := errors.Join(usualErr, largeErr); err != nil {
			return fmt.Errorf("%s: %w", j.name, err)
		}
		fmt.Printf("| %s | %d | %d ms | %d MB | %d ms | %d MB |\n", j.name, j.size, usual.wall.Milliseconds(), usual.peakMB, large.wall.Milliseconds(), large.peakMB)
	}
	return nil
}

func (j job) time(kconv string, size, runs int) (_ sample, err error) {
	dir, err := os.MkdirTemp("", "kconv-benchmark")
	if err != nil {
		return sample{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	samples := make([]sample, runs)
	for i := range samples {
		// The last run may have rewritten the files.
		if err := j.input(size).write(dir); err != nil {
			return sample{}, err
		}
		if samples[i], err = measure(slices.Concat([]string{kconv}, strings.Fields(j.args), []string{"--kubernetes-version", "1.34", dir})); err != nil {
			return sample{}, err
		}
	}
	return summarise(samples), nil
}

// files holds texts by their paths.
type files map[string]string

func (f files) write(dir string) error {
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return nil
}
