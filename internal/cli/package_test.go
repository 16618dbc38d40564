package cli

import (
	"fmt"
	"testing"

	"github.com/kindgen/kindgen/internal/cli/xpkg"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func TestEachPluginGetsItsFiles(t *testing.T) {
	t.Parallel()
	one, two := []string{"tls"}, []string{"local", "tls"}
	for _, c := range []struct {
		names, plugins, licenses []string
		want                     string
	}{
		{one, []string{"a"}, []string{"b", "tls=c"}, "tls:a[b c] "},
		{one, []string{"os=linux/a"}, nil, "tls:os=linux/a[] "},
		{one, []string{"tls"}, nil, "tls:tls[] "},
		{two, []string{"tls=a=b"}, []string{"local=c"}, "local:[c] tls:a=b[] "},
		{two, []string{"a"}, nil, `--plugin and --license take NAME=FILE, where NAME is one of local, tls, not "a"`},
		{two, nil, []string{"tls="}, `--plugin and --license take NAME=FILE, where NAME is one of local, tls, not "tls="`},
		{one, []string{"a", "tls=b"}, nil, "--plugin is given twice for tls"},
	} {
		var plugins []xpkg.Plugin
		for _, name := range c.names {
			plugins = append(plugins, xpkg.Plugin{Provider: model.Provider{Name: name}})
		}
		got := ""
		if err := (packageFlags{plugins: c.plugins, licenses: c.licenses}).assign(plugins); err != nil {
			got, plugins = err.Error(), nil
		}
		for _, p := range plugins {
			got += fmt.Sprintf("%s:%s%v ", p.Name, p.File, p.Licenses)
		}
		fixture.Equal(t, fmt.Sprint(c.plugins, c.licenses), got, c.want)
	}
}
