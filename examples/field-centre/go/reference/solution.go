package main

import (
	"fmt"
	"math"
)

func main() {
	var count int
	fmt.Scan(&count)
	corners := make([]struct{ x, y float64 }, count)
	for i := range corners {
		fmt.Scan(&corners[i].x, &corners[i].y)
	}
	var twiceArea, x, y float64
	for i, from := range corners {
		to := corners[(i+1)%count]
		cross := from.x*to.y - to.x*from.y
		twiceArea += cross
		x += (from.x + to.x) * cross
		y += (from.y + to.y) * cross
	}
	fmt.Printf("%.7f\n%.7f %.7f\n", math.Abs(twiceArea)/2, x/(3*twiceArea), y/(3*twiceArea))
}
