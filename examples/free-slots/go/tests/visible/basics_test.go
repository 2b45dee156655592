package solution

import (
	"reflect"
	"testing"
)

func TestFindsTheGaps(t *testing.T) {
	got := FreeSlots(60, [][2]int{{30, 40}, {10, 20}})
	if want := [][2]int{{0, 10}, {20, 30}, {40, 60}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
