package xpkg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// build compiles the provider into the folder temp, and returns its file. That needs no library, and tells nothing of the
// folder, the commit or the time.
func build(ctx context.Context, r Request, temp string) (string, error) {
	temp, err := filepath.Abs(temp)
	if err != nil {
		return "", err
	}
	program := filepath.Join(temp, "provider")
	cmd := exec.CommandContext(ctx, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -buildid=", "-o", program, "./"+r.Command)
	cmd.Dir = r.ModuleDir
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+r.Architecture, "GOTMPDIR="+temp)
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, 2*time.Second
	switch out, err := cmd.CombinedOutput(); {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("the provider is compiled with go, which is not on the PATH")
	case err != nil:
		return "", fmt.Errorf("the provider does not build: %w\n\n%s", err, out)
	}
	return program, nil
}
