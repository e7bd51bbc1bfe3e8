// Package baseline records a repository's known findings, so that only new ones fail.
package baseline

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kconv/kconv/internal/discover"
	"github.com/kconv/kconv/internal/rewrite"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/manifest"
)

const formatVersion = 1

// A key identifies a finding without its line or wording, which change while the fault stays.
type key struct {
	// File is relative to the baseline's folder.
	File      string    `json:"file"`
	Kind      string    `json:"kind,omitempty"`
	Namespace string    `json:"namespace,omitempty"`
	Name      string    `json:"name,omitempty"`
	Path      string    `json:"path,omitempty"`
	Rule      diag.Rule `json:"rule"`
}

type entry struct {
	key
	Count int `json:"count"`
}

type stored struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

// A Baseline counts the known findings.
type Baseline struct {
	path     string
	dir, cwd string
	counts   map[key]int
}

// New returns an empty baseline that is kept at a path.
func New(path string) (*Baseline, error) {
	cwd, err := os.Getwd()
	b := &Baseline{path: path, cwd: cwd, counts: map[key]int{}}
	b.dir = filepath.Dir(b.absolute(path))
	return b, err
}

// Load reads a baseline.
func Load(path string) (*Baseline, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file stored
	if data, _, err = manifest.DecodeBytes(data); err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a baseline: %w", path, err)
	}
	if file.Version != formatVersion {
		return nil, fmt.Errorf("%s has format version %d, and this kconv reads version %d", path, file.Version, formatVersion)
	}
	b, err := New(path)
	for _, e := range file.Findings {
		b.counts[e.key] += e.Count
	}
	return b, err
}

func (b *Baseline) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(b.cwd, path)
}

func (b *Baseline) keyOf(d *diag.Diagnostic) key {
	file := d.File
	if rel, err := filepath.Rel(b.dir, b.absolute(filepath.FromSlash(file))); err == nil && file != discover.StdinName {
		file = filepath.ToSlash(rel)
	}
	return key{File: file, Kind: d.Kind, Namespace: d.Namespace, Name: d.Name, Path: withoutIndexes(d.Path), Rule: d.Rule}
}

// withoutIndexes turns containers[1].image into containers[].image, so that adding an item changes no key.
func withoutIndexes(path string) string {
	steps := strings.Split(path, "[")
	for i, step := range steps[1:] {
		if rest := strings.TrimLeft(step, "0123456789"); strings.HasPrefix(rest, "]") {
			steps[i+1] = rest
		}
	}
	return strings.Join(steps, "[")
}

func isRecorded(d *diag.Diagnostic) bool { return d.Severity != diag.Info && !d.Rule.StopsRun() }

// Record adds a report's findings, and saves the baseline.
func (b *Baseline) Record(report *diag.Report) error {
	for i := range report.Diagnostics {
		if d := &report.Diagnostics[i]; isRecorded(d) {
			b.counts[b.keyOf(d)]++
		}
	}
	file := stored{Version: formatVersion, Findings: []entry{}}
	for _, k := range slices.SortedFunc(maps.Keys(b.counts), compareKeys) {
		file.Findings = append(file.Findings, entry{k, b.counts[k]})
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(file); err != nil {
		return err
	}
	return rewrite.WriteFile(b.path, data.Bytes())
}

func compareKeys(a, b key) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace),
		cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Rule, b.Rule))
}

// Hide takes the known findings out of a report.
func (b *Baseline) Hide(report *diag.Report) {
	left := maps.Clone(b.counts)
	report.Diagnostics = slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool {
		k := b.keyOf(&d)
		if !isRecorded(&d) || left[k] <= 0 {
			return false
		}
		left[k]--
		report.Summary.Suppressed++
		return true
	})
	report.Settle()
}
