package terraform

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"golang.org/x/mod/semver"

	"github.com/kindgen/kindgen/internal/interrupt"
	"github.com/kindgen/kindgen/internal/settings"
)

// oldestVersion is the first release, of both tofu and terraform, whose dump says which attributes are write-only.
const oldestVersion = "1.11"

// program is tofu or terraform, at work in a temporary folder. It is run directly, since terraform-exec refuses to pass
// on TF_CLI_ARGS_init and several other variables.
type program struct {
	name, dir string
	// platform is the one that it installs plugins for, such as linux_amd64.
	platform string
}

// runDump has tofu, or else terraform, install the pinned provider in a temporary folder and print its schema.
func runDump(ctx context.Context, pin *settings.Pin) ([]byte, error) {
	defer interrupt.Hold()()
	dir, err := os.MkdirTemp("", "kindgen-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	p, err := findProgram(ctx, dir, "dump it")
	if err != nil {
		return nil, err
	}
	if err := p.require(pin.Source, pin.Version); err != nil {
		return nil, err
	}
	failed := func(what string, err error) error {
		return fmt.Errorf("%s could not %s %s %s:\n\n%w", p.name, what, pin.Source, pin.Version, err)
	}
	if err := p.install(ctx); err != nil {
		return nil, failed("install", err)
	}
	schema, err := p.run(ctx, "providers", "schema", "-json", "-no-color")
	if err != nil {
		return nil, failed("read the schema of", err)
	}
	return schema, nil
}

// require writes a config that requires a provider.
func (p program) require(source, version string) error {
	// The source and the version hold no character that needs more than quotes.
	config := fmt.Sprintf("terraform {\n  required_providers {\n    pinned = { source = %q, version = %q }\n  }\n}\n", source, version)
	return os.WriteFile(filepath.Join(p.dir, "main.tf"), []byte(config), 0o600)
}

func (p program) install(ctx context.Context) error {
	// These flags win over those in TF_CLI_ARGS_init, which may be meant for a folder with a backend and a lock file.
	_, err := p.run(ctx, "init", "-no-color", "-input=false", "-backend=false", "-lockfile=")
	return err
}

// findProgram returns the first of tofu and terraform that is on the PATH and whose dump loses nothing. An error says
// that none can do a task, such as "dump it".
func findProgram(ctx context.Context, dir, task string) (program, error) {
	var problems []string
	for _, name := range []string{"tofu", "terraform"} {
		p := program{name: name, dir: dir}
		switch version, err := p.identify(ctx); {
		case ctx.Err() != nil:
			return p, fmt.Errorf("the run was stopped: %w", ctx.Err())
		case errors.Is(err, exec.ErrNotFound):
		case err != nil:
			problems = append(problems, fmt.Sprintf("%s does not tell its version: %v", name, err))
		case semver.Compare("v"+version, "v"+oldestVersion) < 0:
			problems = append(problems, fmt.Sprintf("%s %s leaves write_only out of a dump, so that a secret would become a plain field.", name, version))
		default:
			return p, nil
		}
	}
	if problems == nil {
		return program{}, fmt.Errorf("neither tofu nor terraform is on the PATH to %s. Install version %s or later of one, and run kindgen again", task, oldestVersion)
	}
	return program{}, fmt.Errorf("no program on the PATH can %s:\n\n%s\n\nInstall version %s or later of tofu or terraform, and run kindgen again",
		task, strings.Join(problems, "\n"), oldestVersion)
}

// identify sets the program's platform, and returns its version, such as "1.11.5".
func (p *program) identify(ctx context.Context) (string, error) {
	out, err := p.run(ctx, "version", "-json")
	if err != nil {
		return "", err
	}
	var reported tfjson.VersionOutput
	if json.Unmarshal(out, &reported) != nil || !semver.IsValid("v"+reported.Version) {
		return "", fmt.Errorf("it prints %q", firstLine(out))
	}
	p.platform = reported.Platform
	return reported.Version, nil
}

// run runs a command and returns its standard output. An error holds what the program had to say.
func (p program) run(ctx context.Context, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, p.name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = p.dir, &stdout, &stderr
	cmd.Env = environment(cmd.Environ(), p.dir, args[0])
	switch err := runWithPlugins(ctx, cmd); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, fmt.Errorf("%w\n%s", err, strings.TrimSpace(cmp.Or(stderr.String(), stdout.String())))
	}
	return stdout.Bytes(), nil
}
