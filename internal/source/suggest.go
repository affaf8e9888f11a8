package source

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxSlips is the most edits between a word and what was meant by it.
const maxSlips = 3

// DidYouMean returns `; did you mean "x"?` for the candidate nearest to word,
// the first of equals, or "" if none is near enough to be a slip.
func DidYouMean(word string, candidates ...string) string {
	word = strings.ToLower(word)
	hint, allowed := "", min(len(word)/2, maxSlips)
	for _, candidate := range candidates {
		if max(len(word)-len(candidate), len(candidate)-len(word)) > allowed {
			continue
		}
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); distance <= allowed {
			hint, allowed = "; did you mean "+Quote(candidate)+"?", distance-1
		}
	}
	return hint
}
