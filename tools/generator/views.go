package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const viewPath = "github.com/kconv/kconv/pkg/apis/view"

// viewFiles returns a package of views for each group, with the structs that the hub versions reach.
func viewFiles(api *catalogue) map[string]*goFile {
	reached := map[*apiType]bool{}
	for _, k := range api.kinds {
		if k.family != "FamilyList" && api.hub(k) == k {
			k.typ.reach(reached, true)
		}
	}
	byFolder := map[string][]*apiType{}
	for t := range reached {
		if t.shape == "Struct" {
			byFolder[t.name.folder] = append(byFolder[t.name.folder], t)
		}
	}
	files := map[string]*goFile{}
	for folder, types := range byFolder {
		slices.SortFunc(types, func(a, b *apiType) int { return compareNames(a.name, b.name) })
		pkg := viewPackage{folder: folder, imports: map[string]bool{viewPath: true}, declared: map[string]bool{}}
		for _, t := range types {
			pkg.addStruct(t)
		}
		files["view/"+folder+"/"+folder+".gen.go"] = pkg.file(api.groups[folder])
	}
	return files
}

type viewPackage struct {
	folder  string
	imports map[string]bool
	// declared holds each type and method written so far. Structs of one name in several versions share a view.
	declared map[string]bool
	body     goFile
}

func (p *viewPackage) file(group string) *goFile {
	file := newGoFile()
	file.printf("// Package %s holds typed views of the hub versions of the %s API group.\n", p.folder, cmp.Or(group, "core"))
	file.printf("package %s\n\nimport (\n", p.folder)
	for _, path := range slices.Sorted(maps.Keys(p.imports)) {
		file.printf("%q\n", path)
	}
	file.printf(")\n\n// Group is the name of the API group.\nconst Group = %q\n%s", group, &p.body.text)
	return file
}

func (p *viewPackage) declare(name string) (isNew bool) {
	isNew = !p.declared[name]
	p.declared[name] = true
	return isNew
}

func (p *viewPackage) addStruct(t *apiType) {
	name := t.name.name
	if p.declare(name) {
		p.body.printf("\n// %s views %s.\ntype %s struct{ view.Place }\n\n", name, t.name, name)
	}
	for _, embedded := range t.embedded {
		p.addAccessor(name, embedded.name.name, embedded, "v.Place")
	}
	for _, f := range t.fields {
		p.addAccessor(name, f.goName, f.typ, `v.Field("`+f.name+`")`)
	}
}

func (p *viewPackage) addAccessor(receiver, method string, result *apiType, place string) {
	const taken = "Place Where Raw Anchor Field IsSet IsWritten IsKnown KeyName Quote Put PutDefault ForceDefault Remove"
	if slices.Contains(strings.Fields(taken), method) {
		method += "Field"
	}
	if p.declare(receiver + "." + method) {
		view := p.viewOf(result)
		p.body.printf("func (v %s) %s() %s { return %s{Place: %s} }\n", receiver, method, view, view, place)
	}
}

func (p *viewPackage) viewOf(t *apiType) string {
	switch t.shape {
	case "Struct":
		if t.name.folder == p.folder {
			return t.name.name
		}
		p.imports[viewPath+"/"+t.name.folder] = true
		return t.name.folder + "." + t.name.name
	case "List", "Map":
		return "view." + t.shape + "[" + p.viewOf(t.elem) + "]"
	case "StructOrList", "StructOrBool", "StructOrStringList":
		return p.viewOf(t.elem)
	case "Int32", "Int64":
		return "view.Int"
	case "Time", "MicroTime", "Duration":
		return "view.String"
	}
	return "view." + t.shape
}
