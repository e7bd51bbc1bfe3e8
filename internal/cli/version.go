package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/kconv/kconv/pkg/apis"
)

// stampedVersion is set by the linker in a release build.
var stampedVersion string

// version returns the release, or else the tag or commit that the go command recorded in the binary.
func version() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print kconv's version and the Kubernetes releases that it knows",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "kconv %s\nKubernetes %s to %s\n", version(), apis.OldestRelease, apis.NewestRelease)
			return err
		},
	}
}
