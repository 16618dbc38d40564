// Package gittag reads a repository at one of its tags, with the git program.
package gittag

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kindgen/kindgen/internal/interrupt"
)

// ownRepository matches the variables with which git tells a hook of the user's repository. A command here must not touch that.
var ownRepository = regexp.MustCompile(`^GIT_(DIR|COMMON_DIR|WORK_TREE|IMPLICIT_WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|SHALLOW_FILE|GRAFT_FILE|PREFIX|NAMESPACE)=`)

func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	// A host asks for a password when a repository does not exist.
	cmd.Env = append(slices.DeleteFunc(cmd.Environ(), ownRepository.MatchString), "GIT_TERMINAL_PROMPT=0", "GIT_LFS_SKIP_SMUDGE=1")
	out, err := cmd.Output()
	exit, failed := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", fmt.Errorf("git had not finished: %w", ctx.Err())
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not on the PATH")
	case failed:
		return "", fmt.Errorf("git says:\n\n%s", bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}

// Find returns the first of some tags that a repository has. An error completes a sentence.
func Find(ctx context.Context, repository string, tags ...string) (string, error) {
	args := []string{"ls-remote", "--tags", "--", repository}
	for _, tag := range tags {
		args = append(args, tagsRef+tag)
	}
	out, err := git(ctx, os.TempDir(), args...)
	if err != nil {
		return "", fmt.Errorf("the repository cannot be read: %w", err)
	}
	for _, tag := range tags {
		if strings.Contains(out, "\t"+tagsRef+tag+"\n") {
			return tag, nil
		}
	}
	return "", fmt.Errorf("the repository has no tag %s", strings.Join(tags, " or "))
}

const tagsRef = "refs/tags/"

// Read checks a tag out into a temporary folder, and returns what read makes of that. Where the server allows, it gets no history
// and, if there are patterns, no file that they do not match. An error completes a sentence.
func Read[T any](ctx context.Context, repository, tag string, patterns []string, read func(dir string) (T, error)) (none T, _ error) {
	defer interrupt.Hold()()
	dir, err := os.MkdirTemp("", "kindgen-")
	if err != nil {
		return none, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	commands := [][]string{{"init", "--quiet", "--template="}, {"remote", "add", "origin", "--", repository}}
	fetch := []string{"fetch", "--quiet", "--depth=1", "--no-tags", "--no-auto-gc"}
	if patterns != nil {
		commands, fetch = append(commands, append([]string{"sparse-checkout", "set", "--no-cone"}, patterns...)), append(fetch, "--filter=blob:none")
	}
	// By default a repository on disk sends every file. The user's git may have been told to look there for a URL.
	if url, _ := git(ctx, dir, "ls-remote", "--get-url", "--", repository); filepath.IsAbs(url) || strings.HasPrefix(url, "file://") {
		commands = append(commands, []string{"config", "remote.origin.uploadpack", "git -c uploadpack.allowFilter=true upload-pack"})
	}
	commands = append(commands, append(fetch, "origin", tagsRef+tag), []string{"-c", "core.hooksPath=" + os.DevNull, "checkout", "--quiet", "--detach", "FETCH_HEAD"})
	for _, args := range commands {
		if _, err := git(ctx, dir, args...); err != nil {
			return none, fmt.Errorf("its tag cannot be fetched: %w", err)
		}
	}
	return read(dir)
}
