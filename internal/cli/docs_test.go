package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const projectRoot = "../.."

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```")
	prompt       = regexp.MustCompile(`(?m)^\$ `)
	runsFathom   = regexp.MustCompile(`(^|\| *)fathom\b`)
)

// TestDocs runs each "$ fathom" line of the console blocks in the documentation
// from the project's root, and compares what it prints with the lines that
// follow. There, "..." stands for any text within a line or, on a line of its
// own, for any number of lines.
func TestDocs(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(projectRoot, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, filepath.Join(projectRoot, "README.md")) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			for _, block := range consoleBlock.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1) {
				for _, example := range prompt.Split(block[1], -1)[1:] {
					checkExample(t, example)
				}
			}
		})
	}
}

func checkExample(t *testing.T, example string) {
	t.Helper()
	line, want, _ := strings.Cut(example, "\n")
	line = strings.ReplaceAll(line, "go run ./cmd/fathom", "fathom")
	if !runsFathom.MatchString(line) {
		return
	}
	shell := exec.CommandContext(t.Context(), "sh", "-c", line)
	shell.Dir = projectRoot
	got, err := shell.CombinedOutput() // an example may well show a failure
	if !outputPattern(want).Match(got) {
		t.Errorf("$ %s\nprinted (error: %v):\n%s\nbut the page shows:\n%s", line, err, got, want)
	}
}

func outputPattern(shown string) *regexp.Regexp {
	var pattern strings.Builder
	for line := range strings.Lines(strings.TrimRight(shown, "\n")) {
		if strings.TrimSpace(line) == "..." {
			pattern.WriteString(`(.*\n)*`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSuffix(line, "\n")), `\.\.\.`, ".*") + `\n`)
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`)
}
