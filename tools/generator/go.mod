module github.com/kconv/kconv/tools/generator

go 1.26.0
