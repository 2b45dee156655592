package solution

func FreeSlots(length int, meetings [][2]int) [][2]int {
	return nil
}
