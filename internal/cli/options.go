package cli

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/fathom/fathom/internal/source"
	"github.com/fathom/fathom/search"
)

// searchFlags choose and tune an algorithm of package search.
func searchFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "search", Usage: "use the algorithm `NAME`: " + strings.Join(algorithmNames(), ", "), DefaultText: "the best fit"},
		&cli.IntFlag{Name: "width", Usage: "run one pass of iw or reward-iw at width `K`; for bfws, the largest novelty, 1 or 2", HideDefault: true, Config: decimal()},
		&cli.FloatFlag{Name: "weight", Usage: "let astar stop at a plan within a factor `W` of the best", HideDefault: true},
		&cli.BoolFlag{Name: "first-plan", Usage: "stop at the first plan, without a proof"},
		&cli.Uint64Flag{Name: "seed", Usage: "break ties in the order given by `N`", HideDefault: true, Config: decimal()},
	}
}

func algorithmNames() []string {
	var names []string
	for _, algorithm := range search.Algorithms() {
		names = append(names, string(algorithm))
	}
	return names
}

// searchOptions reads searchFlags. The search goes on to a proof unless a flag
// asks for less.
func searchOptions(command *cli.Command) (options search.Options, err error) {
	name := strings.ToLower(command.String("search"))
	if names := algorithmNames(); command.IsSet("search") && !slices.Contains(names, name) {
		return options, usageErrorf(command, "unknown --search %s (there are %s)%s", source.Quote(name), strings.Join(names, ", "), source.DidYouMean(name, names...))
	}
	options = search.Options{Algorithm: search.Algorithm(name), Until: search.Proof, Seed: command.Uint64("seed")}

	if options.Width, err = countFlag(command, "width", 0); err != nil {
		return options, err
	}
	if options.Width > 0 && !slices.Contains([]search.Algorithm{search.IW, search.RewardIW, search.BFWS}, options.Algorithm) {
		return options, usageErrorf(command, "--width needs --search iw, reward-iw or bfws")
	}

	if command.IsSet("weight") {
		options.Weight = command.Float("weight")
		if options.Weight < 1 || math.IsNaN(options.Weight) || math.IsInf(options.Weight, 0) {
			return options, usageErrorf(command, "--weight must be a number of at least 1, not %v", options.Weight)
		}
		if name != "" && options.Algorithm != search.AStar {
			return options, usageErrorf(command, "--weight goes with --search astar, not %s", name)
		}
		options.Algorithm = search.AStar
	}

	switch {
	case command.Bool("first-plan"):
		options.Until = search.FirstPlan
	case options.Weight > 1:
		options.Until = ""
	}
	return options, nil
}

// completeSearch completes the names of algorithms, as well as flags.
func completeSearch(ctx context.Context, command *cli.Command) {
	if args := command.Args(); args.Present() && args.Get(args.Len()-1) == "--search" {
		fmt.Fprintln(command.Root().Writer, strings.Join(algorithmNames(), "\n"))
		return
	}
	cli.DefaultCompleteWithFlags(ctx, command)
}
