package solution

import "sort"

func SplitBill(cents int64, shares []int64) []int64 {
	var whole int64
	for _, share := range shares {
		whole += share
	}
	parts := make([]int64, len(shares))
	people := make([]int, len(shares))
	left := cents
	for person, share := range shares {
		parts[person] = cents * share / whole
		people[person] = person
		left -= parts[person]
	}
	loss := func(i int) int64 { return cents * shares[people[i]] % whole }
	sort.SliceStable(people, func(i, j int) bool { return loss(i) > loss(j) })
	for _, person := range people[:left] {
		parts[person]++
	}
	return parts
}
