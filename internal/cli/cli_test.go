package cli_test

import (
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

var disk = Resource("acme_disk", Attr("size", "number", "required"), Block("listeners", "list", 0, 0, Attr("port", "number", "optional")))

func TestUsage(t *testing.T) {
	t.Parallel()
	p := New(t, Provider(), Schema(disk))
	for _, args := range [][]string{
		{"--nope"}, {"generat"}, {"generate", "extra"}, {"version", "--strict"}, {"--config"}, {"diff"}, {"diff", "--base=HEAD", "--format=xml"},
		{"package"}, {"package", "--out=x", "--platform=amd64"}, {"package", "--out=x", "--platform=linux/386"},
	} {
		if r := p.Run(args...); r.Code != 2 || !strings.Contains(r.Stderr, "Usage:") || p.Has("apis") {
			t.Errorf("%q: exit %d\n%s", args, r.Code, r.Stderr)
		}
	}
	if r := p.Run("version"); r.Code != 0 || !strings.HasPrefix(r.Stdout, "kindgen ") {
		t.Errorf("version: %+v", r)
	}
	if r := p.Run("generate"); r != (Result{Stdout: "kindgen: 1 kind; 47 files written, 0 removed, 0 unchanged\n"}) {
		t.Errorf("generate: %+v", r)
	}
}
