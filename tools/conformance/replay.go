package main

import (
	"context"
	"errors"
	"flag"
	"slices"

	"github.com/kconv/kconv/tools/conformance/cases"
)

func replay(ctx context.Context, flags *flag.FlagSet, args []string) error {
	var o reportOptions
	o.declare(flags)
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return errors.Join(errors.New("replay takes flags, then files of saved cases"), err)
	}
	var shortfalls error
	for _, name := range flags.Args() {
		set, err := cases.Load(name)
		if err != nil {
			return err
		}
		set.Cases = slices.DeleteFunc(set.Cases, func(c *cases.Case) bool { return !o.wants(c.Kind) })
		if err = o.report(ctx, set, nil); err != nil && !errors.Is(err, errFellShort) {
			return err
		}
		shortfalls = errors.Join(shortfalls, err)
	}
	return shortfalls
}
