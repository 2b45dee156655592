package main

import "strings"

func parse(line string) map[string]string {
	fields := map[string]string{}
	for _, field := range strings.Split(line, ";") {
		key, value, found := strings.Cut(field, "=")
		if found {
			fields[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return fields
}

func solve(input string) string {
	fields := parse(input)
	if fields["policy"] == "STRICT" && fields["tag"] == "production" {
		return "PASSED"
	}
	return "REJECTED"
}
