package versioning

import (
	"maps"

	kjson "k8s.io/apimachinery/pkg/util/json"
)

const (
	annotationKey = "kindgen/other-versions"
	// format is the version of the annotation. Every later release must read this one.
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

func annotationsOf(o object) object {
	metadata, _ := o["metadata"].(object)
	annotations, _ := metadata["annotations"].(object)
	return annotations
}

// annotationOf takes an annotation that is damaged for none, since an error would stop every List of the kind.
func annotationOf(o object) (a annotation) {
	text, _ := annotationsOf(o)[annotationKey].(string)
	if kjson.Unmarshal([]byte(text), &a) != nil || a.Format != format {
		return annotation{}
	}
	return a
}

// dropStatus forgets what only the other versions have in status.
func (a annotation) dropStatus() {
	maps.DeleteFunc(a.Versions, func(_ string, m *memo) bool {
		delete(m.Fields, "status")
		return len(m.Fields) == 0
	})
}

// metadataFor returns an object's metadata with this annotation in place of the one that it has, and how many bytes of
// annotations that makes.
func (a annotation) metadataFor(o object) (metadata object, size int) {
	metadata, annotations := object{}, object{}
	if own, ok := o["metadata"].(object); ok {
		maps.Copy(metadata, own)
	}
	maps.Copy(annotations, annotationsOf(o))
	if delete(annotations, annotationKey); len(a.Versions) > 0 || a.TooLarge {
		annotations[annotationKey] = spell(a)
	}
	if delete(metadata, "annotations"); len(annotations) > 0 {
		metadata["annotations"] = annotations
	}
	for key, value := range annotations {
		text, _ := value.(string)
		size += len(key) + len(text)
	}
	return metadata, size
}
