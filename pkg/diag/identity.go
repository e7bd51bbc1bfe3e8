package diag

import "strings"

// An Identity names a finding without its line or wording, which change while the fault stays.
// Several findings may share one.
type Identity struct {
	File      string `json:"file"`
	Kind      string `json:"kind,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	// Path has no list indexes, so that adding an item changes no identity: containers[].image.
	Path string `json:"path,omitempty"`
	Rule Rule   `json:"rule"`
}

// Identity returns what stays the same about a finding when its file is edited.
func (d *Diagnostic) Identity() Identity {
	steps := strings.Split(d.Path, "[")
	for i, step := range steps[1:] {
		if rest := strings.TrimLeft(step, "0123456789"); strings.HasPrefix(rest, "]") {
			steps[i+1] = rest
		}
	}
	return Identity{File: d.File, Kind: d.Kind, Namespace: d.Namespace, Name: d.Name, Path: strings.Join(steps, "["), Rule: d.Rule}
}
