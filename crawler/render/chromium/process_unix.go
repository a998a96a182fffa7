//go:build unix

package chromium

import (
	"os"
	"os/exec"
	"syscall"
)

// startWithPipes gives the browser a process group of its own. So Ctrl-C does not
// reach it, and it can be killed even where its command is a shell script.
func startWithPipes(cmd *exec.Cmd, input, output *os.File) error {
	cmd.ExtraFiles = []*os.File{input, output}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd.Start()
}

func killAll(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // it fails if all have ended
}
