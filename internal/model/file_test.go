package model_test

import (
	"strings"
	"testing"

	"github.com/kindgen/kindgen/internal/model"
	"github.com/kindgen/kindgen/internal/testkit/fixture"
)

func TestAPackedFileKeepsItsContent(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "a", strings.Repeat("package v1\n", 1000)} {
		f := model.File{Content: []byte(text)}
		for _, compress := range []bool{false, true, true, false} {
			f.Pack(compress)
			fixture.Equal(t, "the content", string(f.Bytes()), text)
		}
	}
}
