package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// A release is a minor release of Kubernetes: 34 is 1.34. Zero means none.
type release int

// A module is an upstream module, with the versions that are read.
type module struct {
	path string
	// packages matches the module's folders of API types. Each ends in GROUP/VERSION.
	packages string
	versions string
}

func modules() []module {
	const (
		to37   = " v0.30.14 v0.31.14 v0.32.13 v0.33.13 v0.34.13 v0.35.12 v0.36.8 v0.37.4"
		from38 = " v0.38.0"
		recent = to37 + from38
	)
	return []module{
		{"k8s.io/api", "*/v*", "v0.17.5 v0.20.6 v0.21.1 v0.22.5 v0.23.16 v0.24.3 v0.25.9 v0.26.9 v0.27.4 v0.28.15 v0.29.15" + recent},
		{"k8s.io/apimachinery", "pkg/apis/meta/v1", "v0.17.5 v0.20.6 v0.21.3 v0.22.5 v0.23.16 v0.24.3 v0.25.5 v0.26.9 v0.27.4 v0.28.15 v0.29.15" + recent},
		{"k8s.io/apiextensions-apiserver", "pkg/apis/apiextensions/v*", "v0.24.2 v0.25.4 v0.26.9 v0.27.6 v0.28.6 v0.29.6" + to37},
		{"k8s.io/apiextensions-api", "pkg/apis/apiextensions/v*", from38},
		{"k8s.io/kube-aggregator", "pkg/apis/apiregistration/v*", "v0.20.5 v0.27.2 v0.28.6 v0.29.14" + recent},
	}
}

// loadSnapshots downloads and parses every release, and returns them newest first.
func loadSnapshots() ([]*snapshot, error) {
	byRelease := map[release]*snapshot{}
	for _, m := range modules() {
		archives, err := m.download()
		if err != nil {
			return nil, err
		}
		for r, archive := range archives {
			if byRelease[r] == nil {
				byRelease[r] = newSnapshot(r)
			}
			if err := byRelease[r].parseArchive(archive, m.path+"@*/"+m.packages+"/*.go"); err != nil {
				return nil, fmt.Errorf("%s: %w", archive, err)
			}
		}
	}
	return slices.SortedFunc(maps.Values(byRelease), func(a, b *snapshot) int { return int(b.release - a.release) }), nil
}

// download returns the archive of each release in the module cache.
func (m module) download() (map[release]string, error) {
	command := exec.Command("go", "mod", "download", "-json")
	for version := range strings.FieldsSeq(m.versions) {
		command.Args = append(command.Args, m.path+"@"+version)
	}
	// Outside any module, no go.sum is written.
	command.Dir, command.Stderr = os.TempDir(), os.Stderr
	output, runErr := command.Output()
	archives := map[release]string{}
	for decoder := json.NewDecoder(bytes.NewReader(output)); decoder.More(); {
		var result struct{ Version, Zip, Error string }
		if err := decoder.Decode(&result); err != nil {
			return nil, err
		}
		// A module that asks for a newer Go comes with an error, but its source can still be parsed.
		if result.Zip == "" {
			return nil, fmt.Errorf("%s@%s: %s", m.path, result.Version, result.Error)
		}
		var r release
		if _, err := fmt.Sscanf(result.Version, "v0.%d.", &r); err != nil {
			return nil, fmt.Errorf("%s@%s: %w", m.path, result.Version, err)
		}
		archives[r] = result.Zip
	}
	if len(archives) == 0 {
		return nil, fmt.Errorf("downloading %s: %w", m.path, runErr)
	}
	return archives, nil
}
