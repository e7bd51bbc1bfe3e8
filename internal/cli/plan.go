package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/kconv/kconv/internal/plan"
	"github.com/kconv/kconv/internal/report"
	"github.com/kconv/kconv/pkg/apis"
)

type planCommand struct {
	input        *inputFlags
	from, format string
}

func newPlanCommand(shared *sharedFlags) *cobra.Command {
	p := &planCommand{format: "text"}
	cmd := &cobra.Command{
		Use:   "plan [PATH...]",
		Short: "Show what an upgrade breaks, release by release, and who mends it",
		Long: `Show what an upgrade to the target release breaks: release by release, what stops working and
where, what kconv converts by itself, what needs a person, and when the cluster can take each change.
No file is changed. The exit status is 1 if anything must change.

A PATH is a file, a folder or "-". With none, kconv reads piped standard input, otherwise ".".`,
		Example: `  kconv plan --from 1.24 --kubernetes-version 1.34 deploy/
  helm template ./chart | kconv plan --from 1.28 --format markdown -`,
		RunE: p.run,
	}
	p.input = addInputFlags(cmd, shared)
	cmd.Flags().StringVar(&p.from, "from", "", "the `release` that the cluster runs today (default "+apis.OldestRelease.String()+")")
	complete(cmd, "from", releaseNames)
	addChoice(cmd, &p.format, "format", "", "format of the plan", "text", "markdown", "json")
	return cmd
}

func (p *planCommand) run(cmd *cobra.Command, args []string) error {
	from, err := apis.ParseRelease(p.from)
	if err != nil && p.from != "" {
		return fmt.Errorf("--from: %w", err)
	}
	for _, path := range args {
		if info, err := os.Stat(path); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return fmt.Errorf(`%s can be read only once; pipe it to standard input, and give the path "-"`, path)
		}
	}
	settings, err := p.input.load(cmd)
	if err != nil {
		return err
	}
	settings.Progress = showProgressOf(cmd, "releases")
	result, err := plan.Make(cmd.Context(), inputPaths(cmd, args), from, settings.Options)
	if err == nil {
		err = p.write(cmd.OutOrStdout(), result)
	}
	switch {
	case err != nil:
		return err
	case result.Incomplete():
		return exitStatus(exitFailure)
	case result.HasWork():
		return exitStatus(exitFindings)
	}
	return nil
}

func (p *planCommand) write(w io.Writer, result *plan.Plan) error {
	switch p.format {
	case "json":
		return report.WriteJSON(w, result)
	case "markdown":
		return result.WriteMarkdown(w)
	}
	return result.WriteText(w)
}
