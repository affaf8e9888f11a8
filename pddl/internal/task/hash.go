package task

import "math/bits"

// Hash returns a hash of the words of a state, or of some of them.
func Hash(words []uint64) uint64 {
	hash := uint64(0x243F6A8885A308D3)
	for _, word := range words {
		hash = Mix(hash, word)
	}
	high, low := bits.Mul64(hash, 0xD6E8FEB86659FD93)
	return high ^ low
}

// Mix adds a word to a hash.
func Mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word, 0x9E3779B97F4A7C15)
	return high ^ low
}
