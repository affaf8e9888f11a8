//go:build !linux

package column

func preferHugePages([]byte) {}
