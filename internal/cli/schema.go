package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/kconv/kconv/internal/lookup"
	"github.com/kconv/kconv/internal/report"
	"github.com/kconv/kconv/pkg/apis"
	"github.com/kconv/kconv/pkg/kconv"
)

func newSchemaCommand(shared *sharedFlags) *cobra.Command {
	var crds []string
	cmd := &cobra.Command{
		Use:   "schema [KIND|GROUP...]",
		Short: "Print a JSON Schema for completion in an editor",
		Long: `Print one JSON Schema that picks each document's fields by its apiVersion and kind. It holds the
named built-in kinds of the target release, or all of them, and the CRDs that --crds or the
configuration names.`,
		Example: `  kconv schema --kubernetes-version 1.34 --crds crds/ > kubernetes.schema.json
  kconv schema apps service > web.schema.json`,
		ValidArgsFunction: completeKinds,
		RunE: func(cmd *cobra.Command, names []string) error {
			settings, err := shared.load()
			if err != nil {
				return err
			}
			builder := lookup.NewSchemaBuilder(kconv.NewScheme(), cmp.Or(settings.Release, apis.NewestRelease))
			if err := builder.AddBuiltin(names); err != nil {
				return err
			}
			// A later definition replaces an earlier one, so the flags come last.
			for _, path := range append(settings.CRDs, crds...) {
				if err := builder.ReadDefinitions(path); err != nil {
					return err
				}
			}
			return report.WriteJSON(cmd.OutOrStdout(), builder.Schema())
		},
	}
	cmd.Flags().StringArrayVar(&crds, "crds", nil, "also describe the CRDs in a `path`")
	return cmd
}
