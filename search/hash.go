package search

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"reflect"
	"unsafe"
)

// hasher returns a hash function that agrees with == on S. The usual state, a few
// integers, gets one that is several times as fast as the general one.
func hasher[S comparable](seed maphash.Seed) func(S) uint64 {
	if t := reflect.TypeFor[S](); t.Size()%4 != 0 || t.Size() > 64 || !equalAsBytes(t) {
		return func(s S) uint64 { return maphash.Comparable(seed, s) }
	}
	return func(s S) uint64 {
		rest := unsafe.Slice((*byte)(unsafe.Pointer(&s)), unsafe.Sizeof(s))
		hash := uint64(0x243F6A8885A308D3)
		for ; len(rest) >= 8; rest = rest[8:] {
			hash = mix(hash ^ binary.NativeEndian.Uint64(rest))
		}
		if len(rest) >= 4 {
			hash = mix(hash ^ uint64(binary.NativeEndian.Uint32(rest)))
		}
		return mix(hash)
	}
}

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x, 0x9E3779B97F4A7C15)
	return high ^ low
}

// equalAsBytes reports whether equal values of t have equal bytes: it is made of
// integers, with no padding and no blank field.
func equalAsBytes(t reflect.Type) bool {
	switch kind := t.Kind(); kind {
	case reflect.Array:
		return equalAsBytes(t.Elem())
	case reflect.Struct:
		var size uintptr
		for field := range t.Fields() {
			if field.Name == "_" || !equalAsBytes(field.Type) {
				return false
			}
			size += field.Type.Size()
		}
		return size == t.Size()
	default:
		return reflect.Bool <= kind && kind <= reflect.Uintptr
	}
}
