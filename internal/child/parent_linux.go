package child

import "syscall"

// dieWithParent covers the moment before a watcher has started, and a process that leaves its group.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
