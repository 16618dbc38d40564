package versioning

import (
	"cmp"
	"maps"
	"slices"
)

// item is the memo of an item of a list, with marks by which the item is found again after the list has been edited.
type item struct {
	// Marks has markLength characters for each member, or for each key if the list has keys.
	Marks string `json:"marks"`
	Memo  *memo  `json:"memo,omitempty"`
}

const markLength = 4

func marksOf(value any, keys []string) (marks string) {
	members, isObject := value.(object)
	if !isObject {
		return hash(spell(value), markLength)
	} else if keys == nil {
		keys = slices.Sorted(maps.Keys(members))
	}
	for _, key := range keys {
		marks += hash(key+":"+spell(members[key]), markLength)
	}
	return marks
}

func eachMark(marks string) (all []string) {
	for ; len(marks) >= markLength; marks = marks[markLength:] {
		all = append(all, marks[:markLength])
	}
	return all
}

// ofItems returns the memo of each item, wherever in the list that has moved. In a list with no keys, an item that is
// like none of the remembered ones is an edit of the one that it is most like or, if the list is as long as it was,
// of the one that stood in its place.
func (m *memo) ofItems(items []any, keys []string) []*memo {
	memos := make([]*memo, len(items))
	if m == nil || len(m.Items) == 0 {
		return memos
	}
	found, taken := make([]bool, len(items)), make([]bool, len(m.Items))
	pair := func(now, was int) {
		if !found[now] && !taken[was] {
			memos[now], found[now], taken[was] = m.Items[was].Memo, true, true
		}
	}
	marks, byMarks := make([]string, len(items)), map[string][]int{}
	for was, one := range m.Items {
		byMarks[one.Marks] = append(byMarks[one.Marks], was)
	}
	for now, one := range items {
		// Of items that are alike, each stays with its place if it can.
		if marks[now] = marksOf(one, keys); len(items) == len(m.Items) && marks[now] == m.Items[now].Marks {
			pair(now, now)
		}
	}
	for now := range items {
		for alike := byMarks[marks[now]]; len(alike) > 0 && !found[now]; alike = alike[1:] {
			pair(now, alike[0])
			byMarks[marks[now]] = alike[1:]
		}
	}
	if keys != nil {
		return memos
	}
	for _, p := range m.similar(marks) {
		pair(p.now, p.was)
	}
	for now := 0; len(items) == len(m.Items) && now < len(items); now++ {
		pair(now, now)
	}
	return memos
}

// likeness is how many marks an item of a list shares with one that is remembered.
type likeness struct{ now, was, shared int }

// similar returns the pairs that share any mark, the most alike first, and of those the nearest. A mark that several
// remembered items have does not tell which of them an item is, and does not count.
func (m *memo) similar(marks []string) (all []likeness) {
	holders := map[string][]int{}
	for was, one := range m.Items {
		for _, mark := range eachMark(one.Marks) {
			holders[mark] = append(holders[mark], was)
		}
	}
	for now := range marks {
		shared := map[int]int{}
		for _, mark := range eachMark(marks[now]) {
			if len(holders[mark]) == 1 {
				shared[holders[mark][0]]++
			}
		}
		for _, was := range slices.Sorted(maps.Keys(shared)) {
			all = append(all, likeness{now, was, shared[was]})
		}
	}
	distance := func(p likeness) int { return max(p.now-p.was, p.was-p.now) }
	slices.SortStableFunc(all, func(a, b likeness) int { return cmp.Or(b.shared-a.shared, distance(a)-distance(b)) })
	return all
}
