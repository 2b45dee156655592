package main

func ColumnName(number int) string {
	if number == 0 {
		return ""
	}
	return string(rune('A'+(number-1)%26)) + ColumnName((number-1)/26)
}
