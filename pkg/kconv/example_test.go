package kconv_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"testing/fstest"

	"github.com/kconv/kconv/pkg/kconv"
)

const oldBudget = `apiVersion: policy/v1beta1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  maxUnavailable: 1 # one at a time
  selector:
    matchLabels: {app: web}
`

func ExampleLint() {
	files := fstest.MapFS{"deploy/budget.yaml": {Data: []byte(oldBudget)}}
	report, err := kconv.Lint(context.Background(), []string{"deploy"}, kconv.Options{FS: files, Release: 34})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range report.Diagnostics {
		fmt.Printf("%s:%d: %s [%s]\n", d.File, d.Line, d.Message, d.Rule)
	}
	// Output: deploy/budget.yaml:1: policy/v1beta1 PodDisruptionBudget was removed in Kubernetes 1.25 [removed-api]
}

func ExampleConvert() {
	options := kconv.Options{
		FS:   fstest.MapFS{"deploy/budget.yaml": {Data: []byte(oldBudget)}},
		Mode: kconv.Write,
		Save: func(name string, content []byte) error {
			header, _, _ := strings.Cut(string(content), "\n")
			fmt.Println(name, "now starts with", header)
			return nil
		},
	}
	report, err := kconv.Convert(context.Background(), []string{"."}, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Summary.Converted, "converted")
	// Output:
	// deploy/budget.yaml now starts with apiVersion: policy/v1
	// 1 converted
}

func ExampleLintReader() {
	manifest := "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: Shop\n"
	report, err := kconv.LintReader(context.Background(), strings.NewReader(manifest), kconv.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Summary.Errors, "error, at", report.Diagnostics[0].Path)
	// Output: 1 error, at metadata.name
}

func ExampleConvertReader() {
	if _, err := kconv.ConvertReader(context.Background(), os.Stdout, strings.NewReader(oldBudget), kconv.Options{Release: 34}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// apiVersion: policy/v1
	// kind: PodDisruptionBudget
	// metadata:
	//   name: web
	// spec:
	//   maxUnavailable: 1 # one at a time
	//   selector:
	//     matchLabels: {app: web}
}
