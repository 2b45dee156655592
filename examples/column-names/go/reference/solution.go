package main

func ColumnName(number int) string {
	if number == 0 {
		return ""
	}
	return ColumnName((number-1)/26) + string(rune('A'+(number-1)%26))
}
