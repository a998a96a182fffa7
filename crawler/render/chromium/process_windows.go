package chromium

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// startWithPipes names the pipes by their handles, as Windows passes on no numbered files.
func startWithPipes(cmd *exec.Cmd, input, output *os.File) error {
	handles := []syscall.Handle{syscall.Handle(input.Fd()), syscall.Handle(output.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	cmd.Args = append(cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles, CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
	return cmd.Start()
}

// killAll relies on the browser's own job object to end its children.
func killAll(leader *os.Process) {
	_ = leader.Kill() // it fails if the browser has ended
}
