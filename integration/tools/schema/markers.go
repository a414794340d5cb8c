package main

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"log"
	"path/filepath"
	"reflect"
	"strings"
)

// By package, then by "Type." or "Type.Field".
var comments = map[string]map[string]string{}

// The "+name=value" lines above a type or one of its fields. Server-side apply's list and map
// types are written there, where reflection does not reach.
func markers(t reflect.Type, field string) map[string][]string {
	if t.PkgPath() != "" && comments[t.PkgPath()] == nil {
		comments[t.PkgPath()] = readComments(t.PkgPath())
	}
	found := map[string][]string{}
	for line := range strings.Lines(comments[t.PkgPath()][t.Name()+"."+field]) {
		if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
			name, value, _ := strings.Cut(marker, "=")
			found[name] = append(found[name], value)
		}
	}
	return found
}

func readComments(importPath string) map[string]string {
	source, err := build.Import(importPath, ".", 0)
	if err != nil {
		log.Fatal(err)
	}
	found := map[string]string{}
	for _, name := range source.GoFiles {
		if strings.Contains(name, "generated") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(source.Dir, name), nil, parser.ParseComments)
		if err != nil {
			log.Fatal(err)
		}
		previous := file.Name.End()
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.TYPE {
				for _, spec := range group.Specs {
					record(found, spec.(*ast.TypeSpec), between(file, previous, group.Pos()))
				}
			}
			previous = declaration.End()
		}
	}
	return found
}

// A type's markers may stand in a paragraph of their own, above its comment.
func between(file *ast.File, from, to token.Pos) (text string) {
	for _, group := range file.Comments {
		if from < group.Pos() && group.End() < to {
			text += group.Text()
		}
	}
	return text
}

func record(found map[string]string, spec *ast.TypeSpec, comment string) {
	found[spec.Name.Name+"."] = comment
	if fields, ok := spec.Type.(*ast.StructType); ok {
		for _, field := range fields.Fields.List {
			for _, name := range field.Names {
				found[spec.Name.Name+"."+name.Name] = field.Doc.Text()
			}
		}
	}
}
