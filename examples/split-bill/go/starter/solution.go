package solution

func SplitBill(cents int64, shares []int64) []int64 {
	return make([]int64, len(shares))
}
