package solution

import (
	"fmt"
	"testing"
)

func TestMeetings(t *testing.T) {
	for _, row := range []struct {
		name     string
		meetings [][2]int
		want     string
	}{
		{"back to back", [][2]int{{0, 100}, {100, 200}}, "[]"},
		{"one inside another", [][2]int{{10, 90}, {20, 30}}, "[[0 10] [90 200]]"},
		{"none", nil, "[[0 200]]"},
	} {
		t.Run(row.name, func(t *testing.T) {
			if got := fmt.Sprint(FreeSlots(200, row.meetings)); got != row.want {
				t.Errorf("got %s, want %s", got, row.want)
			}
		})
	}
}

func TestMeetingsAreLeftAsTheyWere(t *testing.T) {
	meetings := [][2]int{{30, 40}, {10, 20}}
	FreeSlots(60, meetings)
	if meetings[0] != [2]int{30, 40} {
		t.Errorf("the meetings became %v", meetings)
	}
}
