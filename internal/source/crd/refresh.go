package crd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/source/gittag"
	"github.com/kindgen/kindgen/internal/textfile"
)

// Refreshed is the CRDs of every block with git.
type Refreshed struct {
	// Files holds what is to be written, and Provenances is for the next lock.
	Files       []model.File
	Provenances model.Provenances
	// crds has nothing for a block whose CRDs could not be had.
	crds map[*settings.CRDSource][]*crd
}

// Failed reports whether a block's CRDs could not be had, for a reason that has been reported.
func (r Refreshed) Failed(block *settings.CRDSource) bool {
	_, has := r.crds[block]
	return block.Git != nil && !has
}

// savedMark starts a saved file. It is not the header of generated files, since this one is an input.
const savedMark = "# Fetched by kindgen generate, which fetches again when one of these changes in the config:\n"

// savedHead returns the lines that say what a block's saved file is to hold.
func savedHead(block *settings.CRDSource) string {
	head := fmt.Sprintf("%s#   git %q\n#   version %q\n#   files", savedMark, block.Git.URL.Name, block.Git.Tag.Value)
	for _, file := range block.Files {
		head += " " + strconv.Quote(file.Name)
	}
	return head + "\n"
}

// Refresh reads the saved CRDs of each block with git, and fetches them anew if the block has changed, or if it is frozen reports
// that. It writes nothing.
func Refresh(ctx context.Context, s *settings.Settings, recorded model.Provenances, frozen bool, diags *diag.List) Refreshed {
	r := Refreshed{Provenances: model.Provenances{}, crds: map[*settings.CRDSource][]*crd{}}
	for _, block := range s.CRDSources {
		if block.Git == nil {
			continue
		}
		git, saved := block.Git, block.Git.Saved
		key := model.SavedFile{Label: block.Name.Value, File: saved.Name}
		_, isOurs := recorded[key]
		r.Provenances[key] = model.Provenance{Source: git.URL.Name, Version: git.Tag.Value}

		text, err := textfile.Read(saved.Abs, maxMiB)
		why := fmt.Sprintf("%s does not hold these files of %s at %s", saved.Name, git.URL.Name, git.Tag.Value)
		if err != nil {
			why = fmt.Sprintf("%s %v", saved.Name, err)
		}
		switch {
		case bytes.HasPrefix(text, []byte(savedHead(block))):
			if crds, err := parse(saved.Name, text); err != nil {
				diags.Errorf(&saved.Range, "Cannot read the CRDs", "%s %v. Restore it from version control, or remove it to have it fetched again.", saved.Name, err)
			} else {
				r.crds[block] = crds
			}
		case !errors.Is(err, textfile.ErrMissing) && !isOurs && !bytes.HasPrefix(text, []byte(savedMark)):
			diags.Errorf(&saved.Range, "File in the way", "The fetched CRDs are saved in %s, and what is there is not from kindgen. Move it, or give this block another label.", saved.Name)
		case frozen:
			diags.Stalef(&git.Tag.Range, "CRDs out of date", "%s. Run kindgen generate, which fetches them.", why)
		case !diags.All.HasErrors(): // a download is not worth its time in a run that has failed
			r.fetch(ctx, block, diags)
		}
	}
	return r
}

func (r *Refreshed) fetch(ctx context.Context, block *settings.CRDSource, diags *diag.List) {
	git := block.Git
	var problems diag.List
	crds, err := atTag(ctx, git.URL.Abs, git.Tag.Value, func(dir string) ([]*crd, error) {
		var files []settings.Input
		for _, entry := range block.Files {
			entry.Abs = filepath.Join(dir, filepath.FromSlash(entry.Name))
			files = append(files, Expand(entry, &problems)...)
		}
		for _, file := range files {
			if leadsOut(dir, file.Abs) {
				return nil, fmt.Errorf("%s is a link that leads out of the repository", file.Name)
			}
		}
		return (&Reader{}).readAll(ctx, files, &problems), nil
	})
	for _, problem := range problems.All {
		problem.Detail = fmt.Sprintf("In %s at %s: %s", git.URL.Name, git.Tag.Value, problem.Detail)
		problem.Detail = strings.Replace(problem.Detail, runHelm, runHelm+" in a checkout of that tag", 1)
	}
	if diags.Add(problems.All); err != nil {
		diags.Errorf(&git.URL.Range, "Cannot fetch the CRDs", "The CRDs of %s are needed from %s, and %v\n\nCorrect the address or the version. Nothing has been changed.", git.Tag.Value, git.URL.Name, err)
	}
	if err != nil || problems.All.HasErrors() {
		return
	}
	// This run reads what later ones will, but reports places in the repository, as the file is not on disk yet.
	text := savedText(block, crds)
	saved, err := parse(git.Saved.Name, text)
	if err != nil || len(saved) != len(crds) || len(text) > maxMiB<<20 {
		diags.Errorf(&git.Saved.Range, "Cannot save the CRDs", "Together they are more than the %d MiB that one file may hold. Name fewer files in each block.", maxMiB)
		return
	}
	for i, c := range saved {
		c.file, c.doc = crds[i].file, crds[i].doc
	}
	r.crds[block], r.Files = saved, append(r.Files, model.File{Path: git.Saved.Path, Content: text})
}

// atTag is gittag.Read for a whole repository, with a plain error if there is no such tag.
func atTag[T any](ctx context.Context, repository, tag string, read func(dir string) (T, error)) (none T, _ error) {
	if _, err := gittag.Find(ctx, repository, tag); err != nil {
		return none, err
	}
	return gittag.Read(ctx, repository, tag, nil, read)
}

// leadsOut reports whether a file of a checkout is, through a link, one of this machine's own.
func leadsOut(dir, file string) bool {
	root, _ := filepath.EvalSymlinks(dir)
	target, err := filepath.EvalSymlinks(file)
	rel, _ := filepath.Rel(root, target)
	return err == nil && !filepath.IsLocal(rel)
}

// savedText returns the documents that hold the CRDs, as they came. The name of each file has a document to itself, since a comment
// would make the next one YAML if it is JSON.
func savedText(block *settings.CRDSource, crds []*crd) []byte {
	text := []byte(savedHead(block))
	for i, c := range crds {
		if i == 0 || c.file != crds[i-1].file {
			text = fmt.Appendf(text, "%s# From %q\n", diag.When(i > 0, "---\n"), c.file)
		} else if &c.doc.text[0] == &crds[i-1].doc.text[0] {
			continue // it is a list
		}
		text = fmt.Appendf(text, "---\n%s\n", bytes.TrimSuffix(documentStart.ReplaceAll(c.doc.text, nil), []byte("\n")))
	}
	return text
}

var documentStart = regexp.MustCompile(`\A---.*\n`)
