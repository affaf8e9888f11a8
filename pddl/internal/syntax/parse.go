package syntax

import (
	"unicode"
	"unicode/utf8"

	"github.com/fathom/fathom/internal/column"
	"github.com/fathom/fathom/internal/source"
)

// MaxDepth is how deep lists may nest. It bounds the recursion of every later stage.
const MaxDepth = 1000

// The number of lists that are open around a section, and around a field of an action.
const (
	sectionDepth = 1
	fieldDepth   = 2
)

type parser struct {
	*Tree
	pending []Node     // the items so far of the top level and of every open list
	open    []openList // outermost first
	// anchor is the offset of the last keyword, which stood where it should. Any
	// wrong parenthesis comes after it.
	anchor int32
}

type openList struct {
	start int32
	first int // in pending
}

// Parse reads a file of less than 2 GiB. It stops at the first error, since what
// follows a wrong parenthesis cannot be trusted.
func Parse(file *source.File) (*Tree, *source.Diagnostic) {
	text := fold(file.Text)
	nodes := make([]Node, 0, estimateNodes(text))
	p := parser{Tree: &Tree{file: file, folded: text, nodes: nodes}}
	for offset := 0; offset < len(text); {
		next := offset + 1
		switch text[offset] {
		case ' ', '\t', '\n', '\r':
		case ';':
			next = lineEnd(text, offset)
		case '(':
			if len(p.open) == MaxDepth {
				return nil, file.At(offset).Errorf("lists are nested deeper than the limit of %d", MaxDepth)
			}
			p.open = append(p.open, openList{start: int32(offset), first: len(p.pending)})
		case ')':
			if len(p.open) == 0 {
				return nil, p.blameExtra(int32(offset), "it closes nothing")
			}
			p.closeList(int32(next))
		default:
			if next = wordEnd(text, offset); next == offset {
				r, size := utf8.DecodeRuneInString(text[offset:])
				if !isBlank(r) {
					return nil, file.At(offset).Errorf("unexpected control character %U; is this a text file?", r)
				}
				next += size
				break
			}
			word := Node{start: int32(offset), end: int32(next), first: isWord}
			if text[offset] == ':' {
				if err := p.checkKeyword(word); err != nil {
					return nil, err
				}
			}
			if text[offset] >= utf8.RuneSelf {
				// Read as a name, a word processor's dash would silently change a typed list.
				if r, _ := utf8.DecodeRuneInString(text[offset:]); unicode.Is(unicode.Dash, r) {
					return nil, file.At(offset).Errorf(`found the typographic dash %#U; write "-"`, r)
				}
			}
			p.pending = append(column.Grow(p.pending, 1), word)
		}
		offset = next
	}
	if len(p.open) > 0 {
		return nil, p.blameMissing("the end of the file")
	}
	p.closeAll()
	return p.Tree, nil
}

// estimateNodes counts the lists and words of a text, with a margin for words that
// touch. The nodes outweigh the text, so growing them by copying would set the peak.
func estimateNodes(text string) int {
	count, inWord := 0, false
	for offset := 0; offset < len(text); offset++ {
		b := text[offset]
		if b == ';' {
			offset = lineEnd(text, offset)
		}
		wasInWord := inWord
		if inWord = b > ')' && b != ';'; b == '(' || inWord && !wasInWord {
			count++
		}
	}
	return count + count/64 + 16
}

func (p *parser) closeList(end int32) {
	list := p.open[len(p.open)-1]
	p.open = p.open[:len(p.open)-1]
	node := p.store(p.pending[list.first:], list.start, end)
	p.pending = append(column.Grow(p.pending[:list.first], 1), node)
}

// closeAll finishes the tree. A list that is still open ends with its last item.
func (p *parser) closeAll() {
	for len(p.open) > 0 {
		end := p.open[len(p.open)-1].start + 1
		if len(p.pending) > 0 {
			end = max(end, p.pending[len(p.pending)-1].end)
		}
		p.closeList(end)
	}
	p.Root = p.store(p.pending, 0, int32(len(p.folded)))
}

func (p *parser) store(items []Node, start, end int32) Node {
	first := len(p.nodes)
	p.nodes = append(p.nodes, items...)
	return Node{start: start, end: end, first: int32(first), count: int32(len(items))}
}

// checkKeyword catches a wrong parenthesis at the next keyword whose depth is
// fixed, even if a second mistake would restore the balance.
func (p *parser) checkKeyword(word Node) *source.Diagnostic {
	startsList := len(p.open) > 0 && p.open[len(p.open)-1].first == len(p.pending)
	depth, want := len(p.open), fieldDepth
	switch p.Word(word) {
	case ":requirements", ":types", ":constants", ":predicates", ":functions", ":action", ":derived",
		":durative-action", ":domain", ":objects", ":init", ":goal", ":metric":
		if !startsList {
			if depth != sectionDepth {
				return nil
			}
			return p.Pos(word).Errorf(`missing "(" before %s`, p.Quote(word))
		}
		depth, want = depth-1, sectionDepth
	case ":parameters", ":precondition", ":effect":
		if startsList {
			return p.file.At(int(p.open[depth-1].start)).Errorf(`extra "(" before %s`, p.Quote(word))
		}
	default:
		return nil
	}
	if depth == want {
		p.anchor = word.start
		return nil
	}
	p.open = p.open[:depth]
	if depth > want {
		return p.blameMissing(p.Quote(word))
	}
	if last := len(p.pending) - 1; last >= 0 && p.pending[last].IsList() {
		return p.blameExtra(p.pending[last].end-1, p.Quote(word)+" is left outside")
	}
	return p.Pos(word).Errorf(`%s is out of place: a file is "(define (domain NAME) (:action NAME :parameters ...) ...)" or the like`, p.Quote(word))
}
