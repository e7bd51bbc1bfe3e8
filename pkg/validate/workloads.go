package validate

import "github.com/kconv/kconv/pkg/apis"

func registerWorkloads(*apis.Scheme) {}
