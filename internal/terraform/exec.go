package terraform

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/kindgen/kindgen/internal/settings"
)

// runDump has tofu, or else terraform, install the pinned provider in a temporary folder and print its schema.
func runDump(ctx context.Context, pin *settings.Pin) ([]byte, error) {
	program, err := exec.LookPath("tofu")
	if err != nil {
		if program, err = exec.LookPath("terraform"); err != nil {
			return nil, errors.New("neither tofu nor terraform is on the PATH to dump it. Install one, and run kindgen again")
		}
	}
	dir, err := os.MkdirTemp("", "kindgen-schema-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	// The source and the version hold no character that needs more than quotes.
	config := fmt.Sprintf("terraform {\n  required_providers {\n    pinned = { source = %q, version = %q }\n  }\n}\n", pin.Source, pin.Version)
	if err := os.WriteFile(filepath.Join(dir, "main.tf"), []byte(config), 0o600); err != nil {
		return nil, err
	}
	tf, err := tfexec.NewTerraform(dir, program)
	if err == nil {
		err = tf.SetEnv(environment())
	}
	if err != nil {
		return nil, err
	}

	failed := func(what string, err error) error {
		return fmt.Errorf("%s could not %s %s %s:\n\n%s", filepath.Base(program), what, pin.Source, pin.Version, strings.TrimSpace(err.Error()))
	}
	if err := tf.Init(ctx); err != nil {
		return nil, failed("install", err)
	}
	// The decoded result would lack the keys that terraform-json does not know.
	var out bytes.Buffer
	tf.SetStdout(&out)
	if _, err := tf.ProvidersSchema(ctx); err != nil {
		return nil, failed("read the schema of", err)
	}
	return out.Bytes(), nil
}

// environment returns this process's, made to hold in another folder.
func environment() map[string]string {
	env := map[string]string{}
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	for _, name := range []string{"TF_CLI_CONFIG_FILE", "TF_PLUGIN_CACHE_DIR"} {
		if abs, err := filepath.Abs(env[name]); err == nil && env[name] != "" {
			env[name] = abs
		}
	}
	delete(env, "TF_DATA_DIR")
	return tfexec.CleanEnv(env)
}
