package main

import "fmt"

func main() {
	var given int
	fmt.Scan(&given)
	fmt.Println(2 * given)
}
