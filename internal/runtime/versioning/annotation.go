package versioning

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

const (
	annotationKey = "kindgen/other-versions"
	// piecePrefix starts the key of each piece.
	piecePrefix = annotationKey + "."
	// format is the version of the annotation and its pieces. Every later release must read this one.
	format = 1
	// annotationRoom is how many bytes an API server allows for the keys and values of all annotations.
	annotationRoom = 256 << 10
)

// annotation is what an object says of its other versions. One with nothing to say has none.
type annotation struct {
	Format int `json:"format"`
	// Newest is the newest version that there was when it was written.
	Newest   string           `json:"newest"`
	Versions map[string]*memo `json:"versions,omitempty"`
	// TooLarge says that the memos of spec did not fit, so that the object is not whole.
	TooLarge bool `json:"tooLarge,omitempty"`
}

// piece is the memo of one field of spec, in an annotation of its own. To remove a field, server-side apply converts the object
// with it and without it to the version of every other manager, and drops only the keys that the second lacks. A memo that
// shared its key with others would stay, and bring the field back.
type piece struct {
	Version string   `json:"version"`
	Path    []string `json:"path"`
	Memo    *memo    `json:"memo"`
}

// key does not depend on the memo, since what stays of a field would be dropped with the key if that changed.
func (p piece) key() string {
	sum := sha256.Sum256([]byte(p.Version + spell(p.Path)))
	return fmt.Sprintf("%s%x", piecePrefix, sum[:6])
}

// split writes the memo of each field at or below a piece into some annotations.
func (p piece) split(annotations object) {
	if p.Memo != nil && len(p.Memo.Fields) == 0 {
		annotations[p.key()] = spell(p)
	}
	for name, member := range p.Memo.fields() {
		piece{p.Version, append(slices.Clip(p.Path), name), member}.split(annotations)
	}
}

// joined returns the memos with one more, at a path below them.
func joined(memos map[string]*memo, path []string, m *memo) map[string]*memo {
	if memos == nil {
		memos = map[string]*memo{}
	}
	if len(path) > 1 {
		m = &memo{Fields: joined(memos[path[0]].fields(), path[1:], m)}
	}
	memos[path[0]] = m
	return memos
}

func annotationsOf(o object) object {
	metadata, _ := o["metadata"].(object)
	annotations, _ := metadata["annotations"].(object)
	return annotations
}

// annotationOf returns an object's annotation with its pieces in it. It takes one that is damaged for none, since an error
// would stop every List of the kind.
func annotationOf(o object) (a annotation) {
	annotations := annotationsOf(o)
	text, _ := annotations[annotationKey].(string)
	if kjson.Unmarshal([]byte(text), &a) != nil || a.Format != format {
		return annotation{}
	}
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		var p piece
		if text, _ := annotations[key].(string); strings.HasPrefix(key, piecePrefix) && kjson.Unmarshal([]byte(text), &p) == nil {
			a.Versions = joined(a.Versions, append([]string{p.Version}, p.Path...), p.Memo)
		}
	}
	return a
}

// without returns the annotation less what it has of spec or of status.
func (a annotation) without(part string) annotation {
	versions := map[string]*memo{}
	for name, m := range a.Versions {
		fields := maps.Clone(m.Fields)
		if delete(fields, part); len(fields) > 0 {
			versions[name] = &memo{Fields: fields}
		}
	}
	a.Versions = versions
	return a
}

// metadataFor returns an object's metadata with this annotation in place of the one that it has, and how many bytes of
// annotations that makes. Pieces take more room, so spec is in pieces only if they fit.
func (a annotation) metadataFor(o object) (metadata object, size int) {
	metadata, others := object{}, object{}
	if own, ok := o["metadata"].(object); ok {
		maps.Copy(metadata, own)
	}
	for key, value := range annotationsOf(o) {
		if key != annotationKey && !strings.HasPrefix(key, piecePrefix) {
			others[key] = value
		}
	}
	annotations := maps.Clone(others)
	if len(a.Versions) > 0 || a.TooLarge {
		annotations[annotationKey] = spell(a.without("spec"))
		for version, m := range a.Versions {
			piece{version, []string{"spec"}, m.of("spec")}.split(annotations)
		}
		if sizeOf(annotations) > annotationRoom {
			annotations, others[annotationKey] = others, spell(a)
		}
	}
	if delete(metadata, "annotations"); len(annotations) > 0 {
		metadata["annotations"] = annotations
	}
	return metadata, sizeOf(annotations)
}

func sizeOf(annotations object) (size int) {
	for key, value := range annotations {
		text, _ := value.(string)
		size += len(key) + len(text)
	}
	return size
}
