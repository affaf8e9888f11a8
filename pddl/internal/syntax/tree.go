// Package syntax reads PDDL text as nested lists of words. It knows just enough
// of the language to say where a missing or extra parenthesis belongs.
package syntax

import "github.com/fathom/fathom/internal/source"

// A Node is a word or a list. It holds no pointer, so that the collector never
// scans a tree; its Tree gives it meaning.
type Node struct {
	start, end   int32 // in the text
	first, count int32 // a list's items in Tree.nodes
}

// isWord is the first item of a Node that is no list.
const isWord = -1

// IsList reports whether n is a list.
func (n Node) IsList() bool { return n.first != isWord }

// A Tree is a parsed file.
type Tree struct {
	file *source.File
	// Root lists what stands at the top level.
	Root Node

	folded string // the text in lower case, offset for offset
	nodes  []Node // the items of each list lie side by side
}

// Word returns a word in lower case, or "" for a list.
func (t *Tree) Word(n Node) string {
	if n.IsList() {
		return ""
	}
	return t.folded[n.start:n.end]
}

// Items returns the items of a list. A word has none.
func (t *Tree) Items(n Node) []Node {
	if !n.IsList() {
		return nil
	}
	return t.nodes[n.first : n.first+n.count]
}

// Head returns the word that a list starts with, or "".
func (t *Tree) Head(n Node) string {
	if n.count == 0 {
		return ""
	}
	return t.Word(t.nodes[n.first])
}

// Pos returns where n starts.
func (t *Tree) Pos(n Node) source.Pos { return t.file.At(int(n.start)) }

// Quote names n in a message: a word as it was written, a list by its start.
func (t *Tree) Quote(n Node) string {
	switch items := t.Items(n); {
	case !n.IsList():
		return source.Quote(t.file.Text[n.start:n.end])
	case len(items) == 0:
		return `"()"`
	case items[0].IsList():
		return `"(("`
	default:
		return source.Quote("(" + t.file.Text[items[0].start:items[0].end])
	}
}
