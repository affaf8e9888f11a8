//go:build !linux

package child

func groupUsage(int) Usage { return Usage{} }
