func main() {
	for number, name := range map[int]string{1: "A", 26: "Z", 28: "AB", 702: "ZZ", 16384: "XFD"} {
		if got := ColumnName(number); got != name {
			panic("got " + got + ", want " + name)
		}
	}
}
