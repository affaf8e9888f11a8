//go:build unix

package child

import (
	"os"
	"os/exec"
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
