package convert

import (
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/manifest"
)

func Register(*apis.Scheme) {}

type Defaults string

const (
	KeepDefaults  Defaults = "keep"
	AdoptDefaults Defaults = "adopt"
	AllDefaults   Defaults = "all"
)

type Options struct {
	ReleaseNamed   bool
	OutputVersions []string
	Defaults       Defaults
}
type Outcome uint8

const (
	Unchanged Outcome = iota
	Converted
	Edited
	Manual
)

type Result struct {
	Outcome Outcome
	Object  *manifest.Node
	Version *apis.Version
}

func Object(pass *apis.Pass, written *manifest.Node, options Options) Result { return Result{} }
func Wanted(pass *apis.Pass, written *manifest.Node, options Options) bool   { return false }
