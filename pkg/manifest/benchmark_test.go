package manifest

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkRewrite edits every item of a List. Compare it with Parse, and its speeds at the two sizes.
func BenchmarkRewrite(b *testing.B) {
	const block = "- kind: Ingress # c\n  metadata: {name: web}\n  spec:\n    backend:\n      serviceName: web\n      servicePort: 80\n"
	const object = `{"kind":"Ingress","metadata":{"name":"web"},"spec":{"backend":{"serviceName":"web","servicePort":80}}},`
	for _, items := range []int{500, 50_000} {
		flow := `{"items":[` + strings.TrimSuffix(strings.Repeat(object, items), ",") + "]}"
		for _, form := range [][2]string{{"block", "items:\n" + strings.Repeat(block, items)}, {"JSON", flow}, {"flow", "---\n" + flow}} {
			doc := mustParse(b, form[1])
			target := doc.Root.Clone()
			for _, item := range target.Get("items").Children {
				nestBackend("spec.backend")(item)
			}
			run := func(name string, work func() error) {
				b.Run(fmt.Sprintf("%s/%d/%s", form[0], items, name), func(b *testing.B) {
					b.SetBytes(int64(len(doc.Text)))
					for b.Loop() {
						if err := work(); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
			run("Parse", func() error { _, err := Parse(doc.Chunk); return err })
			run("edit", func() error { _, err := doc.edit(target); return err })
			run("Rewrite", func() error { _, err := doc.Rewrite(target); return err })
		}
	}
}
