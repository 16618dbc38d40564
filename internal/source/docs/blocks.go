package docs

import (
	"slices"
	"strings"

	"github.com/kindgen/kindgen/internal/model"
)

// block is the body of a resource, or an object at one path in it.
type block struct {
	*model.Struct
	// name is empty for the body, which has no parent.
	name, stem string
	parent     *block
	children   map[string]*block
	// lists holds those that are about it by their own words.
	lists []claim
}

// stem returns a name as it is compared: "Cross Region Rules" is cross_region_rule.
func stem(name string) string {
	s := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, strings.ToLower(name))
	if rest, ok := strings.CutSuffix(s, "ies"); ok {
		return rest + "y"
	}
	return strings.TrimRight(s, "es")
}

// blocks is all the blocks of a resource.
type blocks struct {
	body   *block
	all    []*block
	byStem map[string][]*block
}

func newBlocks(body *model.Struct) *blocks {
	bs := &blocks{body: &block{Struct: body}, byStem: map[string][]*block{}}
	for queue := []*block{bs.body}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		for _, f := range b.Fields {
			if held := f.Type.Leaf().Struct; held != nil {
				child := &block{Struct: held, name: f.Name, stem: stem(f.Name), parent: b}
				if b.children == nil {
					b.children = map[string]*block{}
				}
				b.children[f.Name], queue = child, append(queue, child)
				bs.all, bs.byStem[child.stem] = append(bs.all, child), append(bs.byStem[child.stem], child)
			}
		}
	}
	return bs
}

// endsIn reports whether a block's path ends in some stems, and whether that is all of it.
func (b *block) endsIn(path []string) (ends, whole bool) {
	for _, name := range slices.Backward(path) {
		if b.parent == nil || b.stem != name {
			return false, false
		}
		b = b.parent
	}
	return true, b.parent == nil
}
