package cli_test

import (
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	. "github.com/kindgen/kindgen/internal/testkit"
)

// A folder of testdata/hints is called BLOCK-KEY, and perhaps -VARIANT. KEY may be a block too, and BLOCK is "top" for the
// file itself.

var keyList = regexp.MustCompile(`This block takes (.+)\.`)

func TestEveryKeyHasAGoldenFolder(t *testing.T) {
	t.Parallel()
	folders := []string{"top-terraform", "top-crossplane", "top-conversion", "provider-docs", "resource-validation", "field-validation"}
	// kindgen lists a block's keys when it finds one that is like none of them.
	for block, config := range map[string]string{
		"provider": `provider "a" { @ }`, "crds": `crds "a" { @ }`, "resource": `resource "a" { @ }`, "group": `group "a" { @ }`,
		"naming": "naming { @ }", "output": "output { @ }", "conversion": "conversion { @ }", "docs": "provider \"a\" {\ndocs { @ }\n}",
		"field": "resource \"a\" {\nfield \"a\" { @ }\n}", "validation": "resource \"a\" {\nvalidation { @ }\n}",
	} {
		stderr := New(t, strings.Replace(config, "@", "zzzzzzzz = 1", 1), "").Run().Stderr
		listed := keyList.FindStringSubmatch(stderr)
		if listed == nil {
			t.Fatalf("the keys of %s are not listed in:\n%s", block, stderr)
		}
		for key := range strings.SplitSeq(listed[1], ", ") {
			folders = append(folders, block+"-"+key)
		}
	}
	for _, name := range folders {
		if len(goldenCases(t, "hints/"+name)) == 0 {
			t.Errorf("there is no folder testdata/hints/%s", name)
		}
	}
}

// expectKeyMatters checks that a case shows what its key does: without the key, the run fails or the kept output differs.
func (c goldenCase) expectKeyMatters(p Project, folder string, with map[string]string) {
	c.T.Helper()
	parts := strings.Split(folder, "-")
	file, diags := hclwrite.ParseConfig([]byte(p.Read("gen.hcl")), "gen.hcl", hcl.InitialPos)
	if diags.HasErrors() || len(with) == 0 || c.Has("stderr.golden") && strings.Contains(c.Read("stderr.golden"), "exit status") {
		c.T.Fatal("the case must generate, and keep some of its output")
	}
	removeKey(file.Body(), "top", parts[0], parts[1])
	p.Write("gen.hcl", string(file.Bytes()))
	for name := range with {
		Must(c.T, os.RemoveAll(p.Path(strings.TrimPrefix(name, "output/"))))
	}
	if p.Run().Code == 0 && maps.Equal(with, c.keptOutput(p)) {
		c.T.Errorf("the golden output is the same without %s in a %s block", parts[1], parts[0])
	}
}

// removeKey removes a key, or the blocks of that name, from each block of a type in a body.
func removeKey(body *hclwrite.Body, bodyType, blockType, key string) {
	if bodyType == blockType {
		body.RemoveAttribute(key)
	}
	for _, block := range body.Blocks() {
		if bodyType == blockType && block.Type() == key {
			body.RemoveBlock(block)
		} else {
			removeKey(block.Body(), block.Type(), blockType, key)
		}
	}
}
