package validate

import "github.com/kconv/kconv/pkg/apis"

func registerOthers(*apis.Scheme) {}
