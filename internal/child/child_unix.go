//go:build unix

package child

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

// isolate gives a command a process group of its own, so that all of it can be killed at once.
func isolate(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(command.SysProcAttr)
}

// killAll ignores errors: they mean that the processes are gone already.
func killAll(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL)
	_ = process.Kill() // it may have left the group
}

// watchOver puts a shell into the group of a process, to kill the group if this process is
// killed outright: only then does its input end. If the shell cannot start, the group
// is as a rule gone already.
func watchOver(process *os.Process) (release func()) {
	watcher := exec.Command("/bin/sh", "-c", "read -r line; kill -9 0") //nolint:noctx // it dies with the group
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: process.Pid}
	input, err := watcher.StdinPipe()
	if err != nil || watcher.Start() != nil {
		return func() {}
	}
	return func() {
		_ = input.Close()
		_ = watcher.Wait()
	}
}

func peakResident(state *os.ProcessState) int64 {
	usage, ok := state.SysUsage().(*syscall.Rusage)
	switch {
	case !ok:
		return 0
	case runtime.GOOS == "darwin":
		return int64(usage.Maxrss) //nolint:unconvert // it has 32 bits on some systems
	default:
		return int64(usage.Maxrss) << 10 //nolint:unconvert // as above
	}
}
