package cli

import (
	"bytes"
	"fmt"
	"path"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/output"
	"github.com/kindgen/kindgen/internal/pipeline"
	"github.com/kindgen/kindgen/internal/pipeline/cache"
)

func check(inv *invocation) error {
	c := cache.Open(inv.Module.Dir)
	defer c.Close()
	result, diags := inv.generate(inv.Settings, pipeline.Options{Frozen: true}, c)
	switch {
	case !inv.failed(diags):
	case diag.OnlyStale(diags):
		return exitStale
	default:
		return exitError
	}
	plan, diags := output.NewPlan(inv.Settings, result.Files, result.Kept)
	inv.unlock() // the next run need not wait for a pager that shows this one's output
	if inv.failed(diags) && !diag.OnlyStale(diags) {
		return exitError
	}

	out := inv.cmd.OutOrStdout()
	for _, f := range plan.Write {
		label := path.Join("a", f.Path)
		if _, exists := plan.Old[f.Path]; !exists {
			label = "/dev/null"
		}
		fmt.Fprint(out, udiff.Unified(label, path.Join("b", f.Path), string(plan.Old[f.Path]), string(f.Bytes())))
	}
	for _, name := range plan.Remove {
		fmt.Fprint(out, udiff.Unified(path.Join("a", name), "/dev/null", string(plan.Old[name]), ""))
	}
	inv.noteLineEnds(plan)
	inv.noteLeftovers(plan)
	if len(plan.Write)+len(plan.Remove) > 0 {
		fmt.Fprintf(inv.cmd.ErrOrStderr(), "kindgen: %s changed or missing, %d left over. Run kindgen generate.\n", count(len(plan.Write), "file"), len(plan.Remove))
		return exitStale
	}
	fmt.Fprintf(out, "kindgen: %s up to date\n", count(plan.Unchanged, "file"))
	return nil
}

// noteLineEnds explains the parts of a diff whose two sides look the same.
func (inv *invocation) noteLineEnds(plan *output.Plan) {
	var names []string
	for _, f := range plan.Write {
		if old := plan.Old[f.Path]; bytes.Contains(old, []byte("\r\n")) && bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), f.Bytes()) {
			names = append(names, f.Path)
		}
	}
	if len(names) > 0 {
		fmt.Fprintf(inv.cmd.ErrOrStderr(), "Note: in %s, such as %s, only the line ends differ: they are CRLF, and kindgen writes LF. If git converts them, add \"* text=auto eol=lf\" to .gitattributes.\n",
			count(len(names), "file"), names[0])
	}
}
