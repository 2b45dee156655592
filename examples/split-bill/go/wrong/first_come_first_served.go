package solution

func SplitBill(cents int64, shares []int64) []int64 {
	var whole int64
	for _, share := range shares {
		whole += share
	}
	parts := make([]int64, len(shares))
	left := cents
	for person, share := range shares {
		parts[person] = cents * share / whole
		left -= parts[person]
	}
	for person := range parts[:left] {
		parts[person]++
	}
	return parts
}
