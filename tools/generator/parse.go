package main

import (
	"archive/zip"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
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
	// constants holds each constant by its name, and members those of each named type, in the order declared.
	constants map[typeName]*decl
	members   map[typeName][]*decl
	// groups maps a folder to its API group.
	groups map[string]string
}

func newSnapshot(r release) *snapshot {
	return &snapshot{release: r, decls: map[typeName]*decl{}, constants: map[typeName]*decl{}, members: map[typeName][]*decl{}, groups: map[string]string{}}
}

// A decl declares a type or a constant.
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
	return errors.Join(s.parseFiles(archive, pattern), archive.Close())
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
						s.addConstant(pkg, spec, imports)
					}
				}
				previousEnd = spec.End()
			}
		}
		previousEnd = declaration.End()
	}
}

// addConstant takes a constant's type from `X T = value` or from `X = T(value)`.
func (s *snapshot) addConstant(pkg typeName, spec *ast.ValueSpec, imports map[string]typeName) {
	if len(spec.Values) != 1 {
		return
	}
	typeExpr, constant := spec.Type, &decl{name: pkg.sibling(spec.Names[0].Name), expr: spec.Values[0], imports: imports}
	if call, ok := constant.expr.(*ast.CallExpr); ok && len(call.Args) == 1 {
		typeExpr, constant.expr = call.Fun, call.Args[0]
	}
	s.constants[constant.name] = constant
	if typ := constant.resolve(typeExpr); typ == pkg.sibling(typ.name) {
		s.members[typ] = append(s.members[typ], constant)
	}
	if constant.name.name == "GroupName" {
		s.groups[pkg.folder], _ = s.evaluate(constant, constant.expr)
	}
}

// evaluate returns the string that an expression in a constant's declaration stands for.
func (s *snapshot) evaluate(owner *decl, expr ast.Expr) (value string, ok bool) {
	switch e := expr.(type) {
	case *ast.BasicLit:
		value, err := strconv.Unquote(e.Value)
		return value, err == nil
	case *ast.BinaryExpr:
		left, leftOK := s.evaluate(owner, e.X)
		right, rightOK := s.evaluate(owner, e.Y)
		return left + right, leftOK && rightOK
	}
	if other := s.constants[owner.resolve(expr)]; other != nil {
		return s.evaluate(other, other.expr)
	}
	return "", false
}
