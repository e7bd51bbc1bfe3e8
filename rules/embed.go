// Package rules holds the rule files that are built into kconv.
package rules

import "embed"

// Packs holds packs/NAME.yaml: the checks on one object of each pack, in the format that users write.
//
//go:embed packs/*.yaml
var Packs embed.FS

// Migrations holds migrations/SET.yaml: the conversions of one project's custom resources, likewise.
//
//go:embed migrations/*.yaml
var Migrations embed.FS
