// Package unit reports on tests that the testing package runs.
package unit

import (
	"assay/channel"
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"
)

var (
	lock       sync.Mutex
	records    int
	unreported int
)

func send(parts ...string) {
	body := channel.Encode(parts...)
	tag := sha256.Sum256([]byte(fmt.Sprintf("%s%d\t%s%s", channel.Key, records, body, channel.Key)))
	records++
	channel.Send(fmt.Sprintf("%x\t%s", tag[:16], body))
}

// A script's tests count as one.
func report(word, name, message string) {
	lock.Lock()
	defer lock.Unlock()
	unreported--
	if channel.Proof != "" {
		if word != "pass" || unreported == 0 {
			channel.EndScript(word, message)
		}
		return
	}
	send(word, name, message)
	if unreported == 0 {
		send("done")
		syscall.Exit(0)
	}
}

// What the test and its subtests have logged, which the testing package has no call for.
func logged(t *testing.T) string {
	output := reflect.ValueOf(t).Elem().FieldByName("output")
	if output.Kind() != reflect.Slice {
		return "the test failed"
	}
	return strings.TrimSpace(strings.ReplaceAll("\n"+string(output.Bytes()), "\n    ", "\n"))
}

func observed(test testing.InternalTest) func(*testing.T) {
	return func(t *testing.T) {
		returned, panicked := false, ""
		// The first cleanup runs last, after parallel subtests too.
		t.Cleanup(func() {
			switch {
			case panicked != "":
				report("error", test.Name, panicked)
			case t.Failed():
				report("fail", test.Name, logged(t))
			case testing.Short():
				report("fail", test.Name, "the solution switched the tests to short mode")
			case !returned:
				report("fail", test.Name, "the test did not run to its end\n"+logged(t))
			default:
				report("pass", test.Name, "")
			}
		})
		defer func() {
			if cause := recover(); cause != nil {
				panicked = fmt.Sprint("panic: ", cause, channel.PanicSite())
				t.FailNow()
			}
		}()
		test.F(t)
		returned = true
	}
}

// Observe plans the tests and returns them ready to run.
func Observe(tests []testing.InternalTest) []testing.InternalTest {
	plan := []string{"plan"}
	for i, test := range tests {
		plan = append(plan, test.Name)
		tests[i].F = observed(test)
	}
	unreported = len(tests)
	if channel.Proof == "" {
		send(plan...)
	}
	if unreported == 0 {
		send("done")
		syscall.Exit(0)
	}
	return tests
}

// MatchNothing leaves no test to run for a solution that sets the flag which selects them.
func MatchNothing(string, string) (bool, error) {
	return false, nil
}
