package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestDocumentedExamples runs each command in the console blocks of the README and docs, and compares its
// output, in which a line of "..." stands for any lines. Each page has its own copy of testdata. Commands run
// at the repository's root, or where the last "<!-- in FOLDER -->" says.
func TestDocumentedExamples(t *testing.T) {
	pages, err := filepath.Glob("../../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	parts := regexp.MustCompile("(?ms)^<!-- in (\\S+) -->$|^```console\n(.*?)^```$")
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		if !bytes.Contains(text, []byte("```console")) {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			root, folder := t.TempDir(), "."
			if err := os.CopyFS(filepath.Join(root, "testdata"), os.DirFS("../../testdata")); err != nil {
				t.Fatal(err)
			}
			for _, part := range parts.FindAllStringSubmatch(string(text), -1) {
				if part[1] != "" {
					folder = part[1]
				}
				for _, example := range strings.Split("\n"+part[2], "\n$ ")[1:] {
					command, want, _ := strings.Cut(example, "\n")
					checkExample(t, filepath.Join(root, folder), command, want)
				}
			}
		})
	}
}

func checkExample(t *testing.T, dir, command, want string) {
	t.Helper()
	args := strings.Fields(strings.Replace(command, "go run ./cmd/kconv", "kconv", 1))
	if args[0] != "kconv" {
		t.Fatalf("a console block runs %q, which is not kconv", command)
	}
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir = dir
	got, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta("\n"+strings.TrimSpace(want)), "\n"+`\.\.\.`, `(?s:\n.*)?`)
	if !regexp.MustCompile("^" + pattern + "$").MatchString("\n" + strings.TrimSpace(string(got))) {
		t.Errorf("$ %s\n%s\nbut the page shows:\n%s", command, got, want)
	}
}
