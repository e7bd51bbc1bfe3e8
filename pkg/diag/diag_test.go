package diag

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func TestSortIsStable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for size := range 60 {
		got := make([]Diagnostic, size)
		for i := range got {
			got[i].Location = Location{File: string(rune('a' + random.IntN(3))), Line: random.IntN(4), EndLine: i}
		}
		want := slices.Clone(got)
		slices.SortStableFunc(want, func(a, b Diagnostic) int { return compare(&a, &b) })
		if Sort(got); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
