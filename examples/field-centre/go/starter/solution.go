package main

import "fmt"

func main() {
	var count int
	fmt.Scan(&count)
}
