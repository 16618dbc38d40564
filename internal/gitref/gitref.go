// Package gitref reads files as they are at a git ref.
package gitref

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

func git(ctx context.Context, dir, stdin string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("git says: %s", bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}

// Read returns the wanted files below dir, by their path from there.
func Read(ctx context.Context, dir, ref string, wanted func(name string) bool) (map[string][]byte, error) {
	listing, err := git(ctx, dir, "", "ls-tree", "-r", "-z", "--end-of-options", ref)
	if err != nil {
		return nil, err
	}
	var names []string
	var request strings.Builder
	for entry := range strings.SplitSeq(string(listing), "\x00") {
		// An entry is the mode, type and object, a tab, and the name. Modes that start with 100 are those of files.
		about, name, _ := strings.Cut(entry, "\t")
		if strings.HasPrefix(about, "100") && wanted(name) {
			names = append(names, name)
			request.WriteString(about[strings.LastIndex(about, " ")+1:] + "\n")
		}
	}
	out, err := git(ctx, dir, request.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range names {
		line, rest, _ := bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(string(line))
		if err != nil || size >= len(rest) {
			return nil, fmt.Errorf("git cannot give %s: %s", name, line)
		}
		files[name], out = rest[:size], rest[size+1:]
	}
	return files, nil
}
