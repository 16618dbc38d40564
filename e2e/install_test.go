package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// repository returns a git repository that holds the root module as it is on disk, committed or not.
func repository(t *testing.T) Project {
	t.Helper()
	root, repo := checkout(t, ".."), stableFolder(t)
	for _, name := range []string{"go.mod", "go.sum", "main.go"} {
		repo.Write(name, root.Read(name))
	}
	for _, dir := range []string{"config", "generator", "internal", "templates"} {
		Must(t, os.CopyFS(repo.Path(dir), os.DirFS(root.Path(dir))))
	}
	repo.Commit()
	return repo
}

func TestInstallsAsTheReadmeSays(t *testing.T) {
	t.Parallel()
	repo := repository(t)
	for kindgen, install := range map[string]string{
		"kindgen": docScript(t, "README.md", "install-binary"), "go tool kindgen": docScript(t, "README.md", "install-tool"),
	} {
		t.Run(kindgen, func(t *testing.T) {
			p, home := stableFolder(t), t.TempDir()
			p.Write("schema.json", checkout(t, "example").Read("schema.json"))
			script := "go mod init example.com/outside\nflags=$GOFLAGS; export '" + usersGoFlags() + "'\n" + install + "GOFLAGS=$flags\n" +
				"commands=$(" + kindgen + " init --schema schema.json | sed '1,/^Next/d')\neval \"$commands\"\n"
			out := runAsUser(p, script, "KINDGEN="+repo.Dir, "GOBIN="+home, "PATH="+home+string(filepath.ListSeparator)+os.Getenv("PATH"),
				"GIT_CONFIG_GLOBAL="+filepath.Join(home, "gitconfig"))
			Contains(t, out, "files written")
			if !p.Has("client/clientset/versioned/clientset.go") {
				t.Errorf("nothing was generated:\n%s", out)
			}
			for _, heavy := range []string{"etcd", "controller-runtime", "k8s.io/apiserver"} {
				if strings.Contains(p.Read("go.mod"), heavy) {
					t.Errorf("the user's go.mod has %s", heavy)
				}
			}
			if kindgen == "go tool kindgen" {
				Contains(t, run(p, "go", "tool", "kindgen", "version"), "kindgen v0.0.0-20260101000000-")
			}
		})
	}
}
