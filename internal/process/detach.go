package process

import (
	"os/exec"
	"syscall"
)

// Detach starts a program that is the person's from then on, such as their editor. It alone outlives Porthole.
func Detach(cmd *exec.Cmd) error {
	cmd.Env, cmd.SysProcAttr = WithoutSecrets(cmd.Environ()), &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // it only keeps a zombie from staying
	return nil
}
