package unit

import (
	"io"
	"os"
	"sort"
	"strings"
	"testing"
)

func printedBy(example func()) string {
	reader, writer, err := os.Pipe()
	if err != nil {
		panic(err)
	}
	printed := make(chan []byte, 1)
	go func() {
		all, _ := io.ReadAll(reader)
		printed <- all
	}()
	func() {
		defer func(stdout *os.File) {
			os.Stdout = stdout
			writer.Close()
		}(os.Stdout)
		os.Stdout = writer
		example()
	}()
	return string(<-printed)
}

func normalised(text string, unordered bool) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if unordered {
		sort.Strings(lines)
	}
	return strings.Join(lines, "\n")
}

// Example makes a test of an example function and the comment that ends it.
func Example(example func(), comment string) func(*testing.T) {
	var lines []string
	for _, line := range strings.Split(comment, "\n") {
		lines = append(lines, strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "//"), " "))
	}
	heading, want, _ := strings.Cut(strings.Join(lines, "\n"), ":")
	unordered := strings.Contains(strings.ToLower(heading), "unordered")
	return func(t *testing.T) {
		if got := printedBy(example); normalised(got, unordered) != normalised(want, unordered) {
			t.Errorf("printed:\n%s\nexpected:\n%s", strings.TrimSpace(got), strings.TrimSpace(want))
		}
	}
}
