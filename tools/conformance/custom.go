package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kconv/kconv/pkg/apis/view"
	"github.com/kconv/kconv/pkg/apis/view/apiextensions"
	"github.com/kconv/kconv/pkg/manifest"
	"github.com/kconv/kconv/tools/conformance/apiserver"
	"github.com/kconv/kconv/tools/conformance/cases"
	"github.com/kconv/kconv/tools/conformance/generate"
)

const definitionKind = "CustomResourceDefinition"

// addCustomKinds installs the CRDs under the named paths, adds their kinds, and returns them.
func (o *runOptions) addCustomKinds(ctx context.Context, client *apiserver.Client, generator *generate.Generator, set *cases.Set) ([]*manifest.Node, error) {
	objects, err := readObjects(o.custom)
	if err != nil {
		return nil, err
	}
	set.Definitions = map[string]json.RawMessage{}
	var definitions []*manifest.Node
	for _, object := range objects {
		if object.Get("kind").Str() != definitionKind || object.Get("apiVersion").Str() != apiextensions.Group+"/v1" {
			continue
		}
		crd := stripped(object)
		resources := generate.Resources(crd)
		if len(resources) == 0 || set.Definitions[resources[0].GroupKind().String()] != nil {
			continue
		}
		if err := client.Install(ctx, crd.Raw(), resources); errors.Is(err, apiserver.ErrRefused) {
			fmt.Printf("%s is left out: %.200v\n", crd.Metadata().Name().Get(), err)
			continue
		} else if err != nil {
			return nil, err
		}
		set.Definitions[resources[0].GroupKind().String()] = crd.Raw().AppendJSON(nil)
		definitions = append(definitions, crd.Raw())
		if o.wants(resources[0].Kind) {
			generator.AddCustom(crd, objects)
		}
	}
	if len(definitions) == 0 {
		return nil, fmt.Errorf("%s holds no v1 CRD that the server accepts", &o.custom)
	}
	return definitions, nil
}

// stripped returns a CRD without its conversion webhook, which the server would call, and without the bulk of its descriptions.
func stripped(object *manifest.Node) apiextensions.CustomResourceDefinition {
	crd := view.As[apiextensions.CustomResourceDefinition](view.Of(object.Fresh()))
	crd.Spec().Conversion().Remove()
	crd.Status().Remove()
	crd.Raw().Walk(func(n *manifest.Node) bool {
		if description := n.Get("description"); description.Str() != "" && n.Get("type").Str() != "" {
			description.Detach()
		}
		return n.Key != "default" || n.Parent.Key == "properties"
	})
	return crd
}

// readObjects reads the manifests under some paths. A file that is not YAML or JSON, such as a template, is left out.
func readObjects(paths []string) ([]*manifest.Node, error) {
	var objects []*manifest.Node
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(path)) {
				return err
			}
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			documents, err := generate.Documents(text)
			if err != nil {
				fmt.Printf("%s is left out: %v\n", path, err)
			}
			objects = append(objects, documents...)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return objects, nil
}
