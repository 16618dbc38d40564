package docs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"

	"github.com/kindgen/kindgen/internal/diag"
	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/settings"
	"github.com/kindgen/kindgen/internal/textfile"
)

// Refreshed is the docs of every provider block that has some.
type Refreshed struct {
	// Files holds what is to be written, and Provenances is for the next lock.
	Files       []model.File
	Provenances model.Provenances
	// byPath has nil for a file that could not be had.
	byPath map[string]*file
}

type refresher struct {
	Refreshed
	frozen bool
	diags  *diag.List
}

// Refresh reads each docs file, and extracts it anew if its pin or its folder has changed, or if it is frozen reports
// that. It writes nothing.
func Refresh(ctx context.Context, s *settings.Settings, recorded model.Provenances, frozen bool, diags *diag.List) Refreshed {
	r := &refresher{Refreshed{Provenances: model.Provenances{}, byPath: map[string]*file{}}, frozen, diags}
	for _, p := range s.Providers {
		if p.Docs == nil {
			continue
		}
		key := model.SavedFile{Label: p.Name.Value, File: path.Clean(p.Docs.File.Name)}
		if _, done := r.byPath[p.Docs.File.Abs]; !done {
			_, isOurs := recorded[key]
			r.byPath[p.Docs.File.Abs] = r.refresh(ctx, p, isOurs)
		}
		if f := r.byPath[p.Docs.File.Abs]; f != nil {
			r.Provenances[key] = model.Provenance{Source: cmp.Or(f.Git, "folder"), Version: cmp.Or(f.Version, f.Digest)}
		}
	}
	return r.Refreshed
}

// refresh returns a provider's docs, or nil after an error. isOurs says that the lock has the file, which may then be
// overwritten even if it is damaged.
func (r *refresher) refresh(ctx context.Context, p *settings.Provider, isOurs bool) *file {
	d := p.Docs
	want, pages, err := wanted(p)
	if err != nil {
		r.diags.Errorf(&d.Folder.Range, "Cannot read the docs", "The folder %s cannot be read: %v.", d.Folder.Name, err)
		return nil
	}
	saved, err := readFile(d.File.Abs)
	missing, noSource := errors.Is(err, textfile.ErrMissing), want == origin{}
	why := fmt.Sprintf("%s %v", d.File.Name, err)
	switch {
	case err == nil && (noSource || saved.origin == want):
		return saved
	case err == nil && d.Git == nil:
		why = fmt.Sprintf("%s is not what the pages in %s give now", d.File.Name, d.Folder.Name)
	case err == nil:
		why = fmt.Sprintf("%s is not from version %s of %s", d.File.Name, want.Version, want.Git)
	case missing && noSource && d.Folder != nil:
		r.diags.Errorf(&d.Folder.Range, "Cannot read the docs", "%s has no pages in docs/resources or website/docs/r, and %s. Name the root of the provider's repository.", d.Folder.Name, why)
		return nil
	case noSource || errors.Is(err, errNewer):
		r.diags.Errorf(&d.File.Range, "Cannot read the docs", "%s.%s", why, diag.When(!errors.Is(err, errNewer), " Restore it from version control, or name the provider's repository with git or folder."))
		return nil
	case !missing && !isOurs:
		r.diags.Errorf(&d.File.Range, "Cannot read the docs", "%s, so it is not overwritten. Remove it, or name another with file in the docs block.", why)
		return nil
	}

	switch {
	case r.frozen:
		r.diags.Stalef(&d.File.Range, "Docs out of date", "%s. Run kindgen generate, which reads the docs again.", why)
		return nil
	case r.diags.All.HasErrors():
		// A download is not worth its time in a run that has failed.
		return nil
	case d.Git != nil:
		if pages, err = fetch(ctx, d.Git.Abs, want.Version); err != nil {
			r.diags.Errorf(&d.Git.Range, "Cannot fetch the docs", "The docs of version %s are needed from %s, and %v\n\nCorrect the address or the pin. To go on with the docs that you have, remove this line.", want.Version, want.Git, err)
			return nil
		} else if len(pages) == 0 {
			r.diags.Warnf(&d.Git.Range, "No docs", "Version %s of %s has no pages in docs/resources or website/docs/r.", want.Version, want.Git)
		}
	}
	return r.extract(ctx, d, want, pages)
}

// wanted returns where a provider's docs are to come from, with the pages if that is a folder. The origin is zero if
// there is only the saved file.
func wanted(p *settings.Provider) (origin, sources, error) {
	switch d := p.Docs; {
	case d.Git != nil && p.Pin != nil:
		return origin{Git: d.Git.Name, Version: p.Pin.Version}, nil, nil
	case d.Folder != nil:
		// The folder of a submodule that is not checked out is there, and empty.
		pages, err := readFolder(d.Folder.Abs)
		if len(pages) == 0 {
			return origin{}, nil, err
		}
		return origin{Digest: pages.digest()}, pages, nil
	default:
		return origin{}, nil, nil
	}
}

func (r *refresher) extract(ctx context.Context, d *settings.Docs, from origin, all sources) *file {
	pages, unread, err := all.extract(ctx)
	if err != nil {
		r.diags.Errorf(nil, "Stopped", "%v.", err)
		return nil
	}
	for _, s := range unread {
		r.diags.Warnf(&d.File.Range, "Cannot read a page", "The page %q %v. It is left out of %s.", s.path, s.err, d.File.Name)
	}
	f := &file{Format: format, origin: from, Pages: pages}
	r.Files = append(r.Files, model.File{Path: d.File.Path, Content: textfile.Stored(d.File.Path, f.bytes())})
	return f
}
