package main

import "strings"

func solve(input string) string {
	a := strings.Contains(input, "policy=STRICT")
	b := strings.Contains(input, "tag=production")
	if a == true {
		if b == true {
			return "PASSED"
		}
	}
	return "REJECTED"
}
