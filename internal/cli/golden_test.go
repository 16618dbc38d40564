package cli_test

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	. "github.com/kindgen/kindgen/internal/testkit"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// goldenCase is a folder testdata/SORT/NAME. It holds:
//
//   - the inputs, such as gen.hcl. A file in testdata/SORT is an input of each case that has none of that name.
//   - commands, if the case is more than one run of kindgen with no arguments. See perform.
//   - stderr.golden, if the last run prints there or fails. After a failure, its last line is the exit code.
//   - if the case is about them, stdout.golden, files.golden with a list of all output, and in output/ some of the files.
//
// The flag -update rewrites the golden files. To keep one more, create it empty and run with that flag.
type goldenCase struct{ Project }

// goldenCases returns the folders that match a pattern for SORT/NAME.
func goldenCases(t *testing.T, pattern string) (dirs []string) {
	t.Helper()
	names, err := filepath.Glob(filepath.Join("testdata", pattern))
	Must(t, err)
	return slices.DeleteFunc(names, func(name string) bool {
		info, err := os.Stat(name)
		return err != nil || !info.IsDir()
	})
}

func TestGolden(t *testing.T) {
	t.Parallel()
	for _, dir := range goldenCases(t, "*/*") {
		sort, name := filepath.Base(filepath.Dir(dir)), filepath.Base(dir)
		t.Run(sort+"/"+name, func(t *testing.T) {
			t.Parallel()
			c := goldenCase{Project{T: t, Dir: dir}}
			p := c.scratchModule()
			r := c.perform(p)
			output := c.keptOutput(p)
			c.compare(c.printed(r))
			c.compare(output)
			if sort == "hints" {
				c.expectKeyMatters(p, name, output)
			}
		})
	}
}

func isGolden(name string) bool {
	return path.Ext(name) == ".golden" || strings.HasPrefix(name, "output/")
}

// files returns the paths of a project's files, sorted.
func files(p Project) (names []string) {
	p.T.Helper()
	Must(p.T, fs.WalkDir(os.DirFS(p.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// scratchModule returns a new module with the case's inputs.
func (c goldenCase) scratchModule() Project {
	c.T.Helper()
	p, sort := NewModule(c.T), c.Sub("..")
	for _, name := range sort.Glob("*.*") {
		p.Write(name, sort.Read(name))
	}
	for _, name := range files(c.Project) {
		if !isGolden(name) && name != "commands" {
			p.Write(name, c.Read(name))
		}
	}
	return p
}

// perform carries out the case's commands, and returns how the last run ended. Each line is one of:
//
//	kindgen ARGUMENT...   in which, as in what it prints, DIR is the module's folder
//	copy FROM TO
//	remove NAME
//	link NAME TARGET
//	commit                which commits all files to git
//	tag FOLDER NAME       which makes a folder a git repository with that tag
func (c goldenCase) perform(p Project) (last Result) {
	t := c.T
	t.Helper()
	commands := "kindgen"
	if c.Has("commands") {
		commands = c.Read("commands")
	}
	for line := range strings.Lines(commands) {
		if last.Code != 0 {
			t.Fatalf("the run before %q exited with %d:\n%s", line, last.Code, last.Stderr)
		}
		words := strings.Fields(line)
		switch command, args := words[0], words[1:]; command {
		case "kindgen":
			last = runOnce(p, args)
		case "copy":
			p.Write(args[1], p.Read(args[0]))
		case "remove":
			Must(t, os.RemoveAll(p.Path(args[0])))
		case "link":
			p.Link(args[0], args[1])
		case "commit":
			p.Commit()
		case "tag":
			p.Sub(args[0]).Tag(args[1])
		default:
			t.Fatalf("there is no command %q", command)
		}
	}
	return last
}

// runOnce runs kindgen, which may change no file if it fails.
func runOnce(p Project, args []string) Result {
	p.T.Helper()
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "DIR", p.Dir)
	}
	before, r := p.Snapshot(), p.Run(args...)
	// With 3, promote has promoted what it could.
	if r.Code != 0 && (r.Code != 3 || !slices.Contains(args, "promote")) {
		if changes := before.Changes(p.Snapshot()); len(changes) > 0 {
			p.T.Errorf("a failed run changed %q", changes)
		}
	}
	r.Stdout, r.Stderr = strings.ReplaceAll(r.Stdout, p.Dir, "DIR"), strings.ReplaceAll(r.Stderr, p.Dir, "DIR")
	return r
}

// printed returns what a run printed, by the names of its golden files.
func (c goldenCase) printed(r Result) map[string]string {
	got := map[string]string{"stderr.golden": r.Stderr}
	if r.Code != 0 {
		got["stderr.golden"] += fmt.Sprintf("exit status %d\n", r.Code)
	}
	if c.Has("stdout.golden") {
		got["stdout.golden"] = r.Stdout
	}
	return got
}

// keptOutput returns the part of a module's output that the case keeps, by the names of its golden files.
func (c goldenCase) keptOutput(p Project) map[string]string {
	got := map[string]string{}
	for _, golden := range files(c.Project) {
		if name, ok := strings.CutPrefix(golden, "output/"); ok && p.Has(name) {
			got[golden] = p.Read(name)
		} else if ok {
			got[golden] = "kindgen wrote no such file\n"
		}
	}
	if c.Has("files.golden") {
		isInput := func(name string) bool { return name == "go.mod" || c.Has(name) || c.Has("../"+name) }
		got["files.golden"] = strings.Join(slices.DeleteFunc(files(p), isInput), "\n") + "\n"
	}
	return got
}

// compare checks golden files, or rewrites them. One that would be empty does not exist.
func (c goldenCase) compare(got map[string]string) {
	c.T.Helper()
	for _, name := range slices.Sorted(maps.Keys(got)) {
		want := ""
		if c.Has(name) {
			want = c.Read(name)
		}
		switch {
		case got[name] == want:
		case !*update:
			c.T.Errorf("if this change is right, run the test with -update:\n%s", udiff.Unified(c.Path(name), "now", want, got[name]))
		case got[name] == "":
			Must(c.T, os.Remove(c.Path(name)))
		default:
			c.Write(name, got[name])
		}
	}
}
