package main

func ColumnName(number int) string {
	return ""
}
