// Package cli is the fathom command line.
//
// Each command has its own files. The others hold what commands share: flags,
// limits and signals, input, progress, JSON and exit codes.
package cli

import (
	"context"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/fathom/fathom/internal/source"
)

// Main runs a command line, whose first word is the program's name, and returns
// the exit code.
func Main(args []string) int {
	return finish(guard(func() error { return rootCommand().Run(context.Background(), args) }))
}

func rootCommand() *cli.Command {
	return &cli.Command{
		Name:    "fathom",
		Usage:   "find the best plan, and prove it",
		Version: version(),
		Description: `Examples:
  fathom geodes examples/blueprints.txt
  fathom burrow examples/burrow.txt --unfold --show
  fathom burrow --help`,
		Commands:                        []*cli.Command{geodesCommand(), burrowCommand()},
		Action:                          noCommand,
		EnableShellCompletion:           true,
		ConfigureShellCompletionCommand: func(completion *cli.Command) { completion.Hidden = false },
		OnUsageError:                    explainUsageError,
		// The default handler would exit with codes of its own.
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
	}
}

func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

func noCommand(_ context.Context, root *cli.Command) error {
	var names []string
	for _, command := range root.VisibleCommands() {
		names = append(names, command.Name)
	}
	if !root.Args().Present() {
		return usageErrorf(root, "expected a command: %s", strings.Join(names, ", "))
	}
	word := root.Args().First()
	return usageErrorf(root, "unknown command %s%s", source.Quote(word), source.DidYouMean(word, names...))
}

func explainUsageError(_ context.Context, command *cli.Command, err error, _ bool) error {
	unknown, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !ok {
		return usageErrorf(command, "%v", err)
	}
	var names []string
	for _, flag := range command.VisibleFlags() {
		names = append(names, "--"+flag.Names()[0])
	}
	return usageErrorf(command, "unknown flag %s%s", source.Quote("--"+unknown), source.DidYouMean("--"+unknown, names...))
}
