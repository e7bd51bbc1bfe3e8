// Package helm reads and converts templates that have not been rendered, without running their actions.
//
//	template := helm.Read(text, chart)
//	for _, use := range template.Uses() { ... }
//	converted, results := template.Convert(converter)
//
// A template is compiled to a tree of text, choices and unknown output. A variant takes one way through
// the choices and renders as YAML, in which a token stands for each unknown value and a comment for each
// unknown block. Variants are converted as any manifest is, and the changed lines are carried back.
//
// The edit stands only if it is right whatever the actions do: every variant of the new template must be the
// conversion of that variant of the old one, and filling in the unknowns must make no difference.
package helm
