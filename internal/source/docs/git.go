package docs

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

// FindTag returns the ref of a version's tag, which may have a v before it. An error completes a sentence.
func FindTag(ctx context.Context, repository, version string) (string, error) {
	refs := []string{"refs/tags/v" + version, "refs/tags/" + version}
	out, err := git(ctx, os.TempDir(), append([]string{"ls-remote", "--tags", "--", repository}, refs...)...)
	if err != nil {
		return "", fmt.Errorf("the repository cannot be read: %w", err)
	}
	for _, ref := range refs {
		if strings.Contains(out, "\t"+ref+"\n") {
			return ref, nil
		}
	}
	return "", fmt.Errorf("the repository has no tag v%s or %[1]s", version)
}

// fetch returns the pages at a version's tag. Where the server allows, it gets no history and no file outside the docs.
func fetch(ctx context.Context, repository, version string) (sources, error) {
	ref, err := FindTag(ctx, repository, version)
	if err != nil {
		return nil, err
	}
	defer interrupt.Hold()()
	dir, err := os.MkdirTemp("", "kindgen-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	patterns := []string{"sparse-checkout", "set", "--no-cone", "/docs/index.*", "/website/docs/index.*"}
	for _, folder := range pageFolders {
		if folder.prefix != "" {
			patterns = append(patterns, "/"+folder.path)
		}
	}
	commands := [][]string{{"init", "--quiet", "--template="}, {"remote", "add", "origin", "--", repository}, patterns}
	// By default a repository on disk sends every file. The user's git may have been told to look there for a URL.
	if url, _ := git(ctx, dir, "ls-remote", "--get-url", "--", repository); filepath.IsAbs(url) || strings.HasPrefix(url, "file://") {
		commands = append(commands, []string{"config", "remote.origin.uploadpack", "git -c uploadpack.allowFilter=true upload-pack"})
	}
	commands = append(commands,
		[]string{"fetch", "--quiet", "--depth=1", "--filter=blob:none", "--no-tags", "--no-auto-gc", "origin", ref},
		[]string{"-c", "core.hooksPath=" + os.DevNull, "checkout", "--quiet", "--detach", "FETCH_HEAD"})
	for _, args := range commands {
		if _, err := git(ctx, dir, args...); err != nil {
			return nil, fmt.Errorf("its tag cannot be fetched: %w", err)
		}
	}
	return readFolder(dir)
}
