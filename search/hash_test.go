package search

import (
	"hash/maphash"
	"math"
	"strings"
	"testing"
	"unsafe"
)

// checkHash wants the same hash for a and its equal, and another for other.
func checkHash[S comparable](t *testing.T, a, equal, other S) {
	t.Helper()
	hash := hasher[S](maphash.MakeSeed())
	if a != equal || hash(a) != hash(equal) || hash(a) == hash(other) {
		t.Errorf("%T: %v, %v and %v hash to %x, %x and %x", a, a, equal, other, hash(a), hash(equal), hash(other))
	}
}

// soiled returns a zero value with one byte set.
func soiled[S comparable](offset int) (s S) {
	*(*byte)(unsafe.Add(unsafe.Pointer(&s), offset)) = 1
	return s
}

func TestHashAgreesWithEquality(t *testing.T) {
	type gap struct {
		small uint8
		large uint32
	}
	type tail struct {
		large uint32
		small uint8
	}
	type blank struct {
		_      uint32
		number uint32
	}
	type boxed struct{ value any }
	minusZero := math.Copysign(0, -1)

	checkHash(t, gap{}, soiled[gap](1), gap{small: 1, large: 1})
	checkHash(t, tail{}, soiled[tail](7), tail{large: 1, small: 1})
	checkHash(t, [2]gap{}, soiled[[2]gap](9), [2]gap{1: {small: 1}})
	checkHash(t, blank{}, soiled[blank](0), blank{number: 1})
	checkHash(t, 0, minusZero, 1)
	checkHash(t, [2]float32{}, [2]float32{float32(minusZero)}, [2]float32{1})
	checkHash(t, 0, complex(minusZero, 0), 1i)
	checkHash(t, "aa", strings.Repeat("a", 2), "ab")
	checkHash(t, boxed{"aa"}, boxed{strings.Repeat("a", 2)}, boxed{1})
	checkHash(t, [3]bool{}, [3]bool{}, [3]bool{2: true})
}

func TestHashReadsEveryByte(t *testing.T) {
	for offset := range 60 {
		checkHash(t, [15]uint32{}, [15]uint32{}, soiled[[15]uint32](offset))
	}
}
