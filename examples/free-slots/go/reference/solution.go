package solution

import "sort"

func FreeSlots(length int, meetings [][2]int) [][2]int {
	ordered := append([][2]int(nil), meetings...)
	sort.Slice(ordered, func(i, j int) bool { return ordered[i][0] < ordered[j][0] })
	var free [][2]int
	busyUntil := 0
	for _, meeting := range append(ordered, [2]int{length, length}) {
		if meeting[0] > busyUntil {
			free = append(free, [2]int{busyUntil, meeting[0]})
		}
		if meeting[1] > busyUntil {
			busyUntil = meeting[1]
		}
	}
	return free
}
