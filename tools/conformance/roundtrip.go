package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/diag"
	"github.com/kconv/kconv/pkg/kconv"
	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/tools/conformance/generate"
)

// mostRefusals bounds how often fields are taken out of one fixture before it is given up.
const mostRefusals = 12

// roundTrip takes each fixture to every other version of its kind and back. It must come back with the same
// meaning. Fields that a refusal names, or that a note says are dropped, are taken out and the rest is tried
// again, so that one hides no other.
func roundTrip(ctx context.Context, flags *flag.FlagSet, args []string) error {
	verbose := flags.Bool("v", false, "list the refusals too")
	if err := flags.Parse(args); err != nil {
		return err
	}
	folders := flags.Args()
	if len(folders) == 0 {
		module, err := exec.CommandContext(ctx, "go", "list", "-f", "{{.Module.Dir}}", "k8s.io/api/core/v1").Output()
		if err != nil {
			return fmt.Errorf("finding k8s.io/api (or name folders of fixtures): %w", err)
		}
		folders = []string{filepath.Join(strings.TrimSpace(string(module)), "testdata", "HEAD")}
	}
	t := trips{scheme: kconv.NewScheme(), faults: tally{}, refusals: tally{}}
	for _, folder := range folders {
		names, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
		for i := 0; err == nil && i < len(names); i++ {
			err = t.fixture(ctx, names[i])
		}
		if err != nil {
			return err
		}
	}
	if *verbose {
		fmt.Println("refusals:")
		t.refusals.print()
	}
	fmt.Println("faults:")
	t.faults.print()
	fmt.Printf("%d trips: %d came back the same, %d did so without the fields that refusals and notes named, %d stayed refused, %d went wrong\n",
		t.same+t.sameInPart+t.refused+t.wrong, t.same, t.sameInPart, t.refused, t.wrong)
	if t.wrong > 0 || t.same == 0 {
		return errFellShort
	}
	return nil
}

type trips struct {
	scheme                           *apis.Scheme
	faults, refusals                 tally
	same, sameInPart, refused, wrong int
}

func (t *trips) fixture(ctx context.Context, name string) error {
	text, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	doc, err := manifest.ParseText(text)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	home := t.scheme.Version(generate.GVKOf(doc.Root))
	if home == nil {
		return nil
	}
	for _, away := range t.scheme.Kind(home.Hub).Versions {
		if away != home && away.Schema() != nil {
			if err := t.trip(ctx, text, home, away); err != nil {
				return fmt.Errorf("%s to %s: %w", name, away.APIVersion(), err)
			}
		}
	}
	return nil
}

func (t *trips) trip(ctx context.Context, text []byte, home, away *apis.Version) error {
	title := fmt.Sprintf("%s through %s", home.GVK, away.APIVersion())
	for attempt := range mostRefusals {
		original, err := manifest.ParseText(text)
		if err != nil {
			return err
		}
		back, named, err := t.convert(ctx, text, away)
		if back != nil {
			var more []diag.Diagnostic
			back, more, err = t.convert(ctx, back, home)
			named = append(named, more...)
		}
		if err != nil {
			return err
		}
		var found []difference
		if back != nil {
			if found, err = t.compare(original.Root, back, home); err != nil || len(found) == 0 {
				t.count(attempt == 0)
				return err
			}
		}
		for _, d := range named {
			if d.Rule == diag.InternalError || d.Rule == diag.CannotEdit {
				t.faults.add(title, title+": "+d.Message)
				t.wrong++
				return nil
			}
			t.refusals.add(d.Message, fmt.Sprintf("%s: %s: %s", title, d.Path, brief(d.Message, 200)))
		}
		smaller := original.Root.Fresh()
		if removeNamed(smaller, named) {
			text = smaller.AppendJSON(nil)
			continue
		}
		if back == nil {
			break
		}
		for _, d := range found {
			t.faults.add(home.Kind+d.path, title+": "+d.String())
		}
		t.wrong++
		return nil
	}
	t.refused++
	return nil
}

func (t *trips) count(whole bool) {
	if whole {
		t.same++
	} else {
		t.sameInPart++
	}
}

// convert returns the converted text, or nil, with the notes and refusals. Faults that a fixture had before do not count.
func (t *trips) convert(ctx context.Context, text []byte, to *apis.Version) ([]byte, []diag.Diagnostic, error) {
	var output bytes.Buffer
	report, err := kconv.ConvertReader(ctx, &output, bytes.NewReader(text), kconv.Options{Scheme: t.scheme, Strict: true, OutputVersions: []string{to.APIVersion()}})
	if report == nil {
		return nil, nil, err
	}
	rules := []diag.Rule{diag.ConversionNote, diag.ManualConversion, diag.LossyConversion, diag.NoSuccessor, diag.CannotEdit, diag.InternalError}
	named := slices.DeleteFunc(report.Diagnostics, func(d diag.Diagnostic) bool { return !slices.Contains(rules, d.Rule) })
	switch {
	case report.Summary.Converted == 1:
		return output.Bytes(), named, nil
	case len(named) == 0:
		return nil, nil, errors.New("the object was neither converted nor refused")
	}
	return nil, named, nil
}

// removeNamed takes out the fields that refusals name, and reports whether there were any.
func removeNamed(object *manifest.Node, refusals []diag.Diagnostic) bool {
	var named []*manifest.Node
	object.Walk(func(n *manifest.Node) bool {
		path := n.PathFrom(nil)
		if path != "apiVersion" && slices.ContainsFunc(refusals, func(d diag.Diagnostic) bool { return d.Path == path }) {
			named = append(named, n)
		}
		return true
	})
	for _, n := range named {
		n.Detach()
	}
	return len(named) > 0
}

func (t *trips) compare(original *manifest.Node, back []byte, home *apis.Version) ([]difference, error) {
	returned, err := manifest.ParseText(back)
	if err != nil {
		return nil, err
	}
	found := differences("", t.meaning(original, home), t.meaning(returned.Root, home))
	// An empty map of labels means the same as none.
	return slices.DeleteFunc(found, func(d difference) bool {
		return d.got == nil && d.want.Kind == manifest.Map && len(d.want.Children) == 0 && strings.HasSuffix(d.path, "deprecatedTopology")
	}), nil
}

// meaning returns an object's defaulted hub.
func (t *trips) meaning(object *manifest.Node, version *apis.Version) *manifest.Node {
	hub := t.scheme.ToHub(&apis.Pass{Scheme: t.scheme, Release: apis.NewestRelease, Version: version.GVK}, object)
	t.scheme.Kind(version.Hub).Default(apis.Target{Version: version.GVK, Release: apis.NewestRelease}, hub)
	return hub
}
