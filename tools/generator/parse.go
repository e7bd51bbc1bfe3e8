package main

import (
	"archive/zip"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// A typeName names a Go type by the last two elements of its package's path: {"apps", "v1", "Deployment"}.
type typeName struct{ folder, version, name string }

func (n typeName) String() string { return n.folder + "/" + n.version + "." + n.name }

// sibling names another type of the same package.
func (n typeName) sibling(name string) typeName { return typeName{n.folder, n.version, name} }

func packageOf(importPath string) typeName {
	return typeName{folder: path.Base(path.Dir(importPath)), version: path.Base(importPath)}
}

// A snapshot holds the declarations of one release.
type snapshot struct {
	release release
	decls   map[typeName]*decl
	// constants holds each string type's values, in the order declared.
	constants map[typeName][]string
	// groups maps a folder to its API group.
	groups map[string]string
}

func newSnapshot(r release) *snapshot {
	return &snapshot{release: r, decls: map[typeName]*decl{}, constants: map[typeName][]string{}, groups: map[string]string{}}
}

// A decl is a type declaration.
type decl struct {
	name typeName
	expr ast.Expr
	tags tags
	// imports maps the names that the declaration's file uses to their packages.
	imports map[string]typeName
}

// resolve returns the name that an identifier or a qualified identifier stands for.
func (d *decl) resolve(expr ast.Expr) typeName {
	switch e := expr.(type) {
	case *ast.Ident:
		return d.name.sibling(e.Name)
	case *ast.SelectorExpr:
		if qualifier, ok := e.X.(*ast.Ident); ok {
			return d.imports[qualifier.Name].sibling(e.Sel.Name)
		}
	}
	return typeName{}
}

// parseArchive adds the hand-written files of a module's archive that match a pattern.
func (s *snapshot) parseArchive(archivePath, pattern string) error {
	archive, err := zip.OpenReader(archivePath)
	if err != nil {
		return err
	}
	defer archive.Close()
	return s.parseFiles(archive, pattern)
}

func (s *snapshot) parseFiles(files fs.FS, pattern string) error {
	names, err := fs.Glob(files, pattern)
	if err != nil {
		return err
	}
	for _, name := range names {
		if strings.Contains(name, "generated") || strings.HasSuffix(name, "_test.go") {
			continue
		}
		source, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		s.addFile(packageOf(path.Dir(name)), file)
	}
	return nil
}

func (s *snapshot) addFile(pkg typeName, file *ast.File) {
	imports := map[string]typeName{}
	for _, spec := range file.Imports {
		imported := packageOf(strings.Trim(spec.Path.Value, `"`))
		if spec.Name != nil {
			imports[spec.Name.Name] = imported
		} else {
			imports[imported.version] = imported
		}
	}
	previousEnd := file.Name.End()
	for _, declaration := range file.Decls {
		if general, ok := declaration.(*ast.GenDecl); ok {
			for _, spec := range general.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					// A type's tags may stand in a comment of their own, above its documentation.
					name := pkg.sibling(spec.Name.Name)
					s.decls[name] = &decl{name, spec.Type, tagsBetween(file, previousEnd, spec.Pos()), imports}
				case *ast.ValueSpec:
					if general.Tok == token.CONST {
						s.addConstant(pkg, spec)
					}
				}
				previousEnd = spec.End()
			}
		}
		previousEnd = declaration.End()
	}
}

// addConstant records `X T = "x"` and `X = T("x")`.
func (s *snapshot) addConstant(pkg typeName, spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	typeExpr, valueExpr := spec.Type, spec.Values[0]
	if call, ok := valueExpr.(*ast.CallExpr); ok && len(call.Args) == 1 {
		typeExpr, valueExpr = call.Fun, call.Args[0]
	}
	literal, ok := valueExpr.(*ast.BasicLit)
	if !ok {
		return
	}
	value, err := strconv.Unquote(literal.Value)
	if err != nil {
		return
	}
	if spec.Names[0].Name == "GroupName" {
		s.groups[pkg.folder] = value
	} else if ident, ok := typeExpr.(*ast.Ident); ok {
		if name := pkg.sibling(ident.Name); !slices.Contains(s.constants[name], value) {
			s.constants[name] = append(s.constants[name], value)
		}
	}
}
