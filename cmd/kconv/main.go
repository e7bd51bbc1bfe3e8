// Command kconv lints Kubernetes manifests and converts them between API versions, offline.
package main

import (
	"os"

	"github.com/kconv/kconv/internal/cli"
)

func main() { os.Exit(cli.Main()) }
