// Package unit reports on tests that the testing package runs.
package unit

import (
	"assay/channel"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"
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
	}
}

// What the test and its subtests have logged, which the testing package has no call for.
func logged(t testing.TB) string {
	output := reflect.ValueOf(t).Elem().FieldByName("output")
	if output.Kind() != reflect.Slice {
		return "the test failed"
	}
	return strings.TrimSpace(strings.ReplaceAll("\n"+string(output.Bytes()), "\n    ", "\n"))
}

func observe(t testing.TB, name string, test func()) {
	returned, panicked := false, ""
	// The first cleanup runs last, after parallel subtests too.
	t.Cleanup(func() {
		switch {
		case panicked != "":
			report("error", name, panicked)
		case t.Failed():
			report("fail", name, logged(t))
		case testing.Short():
			report("fail", name, "the solution switched the tests to short mode")
		case !returned:
			report("fail", name, "the test did not run to its end\n"+logged(t))
		default:
			report("pass", name, "")
		}
	})
	defer func() {
		if cause := recover(); cause != nil {
			panicked = fmt.Sprint("panic: ", cause, channel.PanicSite())
			t.FailNow()
		}
	}()
	test()
	returned = true
}

// The solution has been initialised by now, and could have chosen which subtests run.
func resetFlags() {
	os.Args = os.Args[:1]
	flag.VisitAll(func(set *flag.Flag) {
		if strings.HasPrefix(set.Name, "test.") {
			set.Value.Set(set.DefValue)
		}
	})
}

// Observe plans the tests and fuzz targets, and makes each report its own result.
func Observe(tests []testing.InternalTest, targets []testing.InternalFuzzTarget) {
	resetFlags()
	plan := []string{"plan"}
	for i := range tests {
		test := tests[i]
		plan = append(plan, test.Name)
		tests[i].F = func(t *testing.T) { observe(t, test.Name, func() { test.F(t) }) }
	}
	for i := range targets {
		target := targets[i]
		plan = append(plan, target.Name)
		targets[i].Fn = func(f *testing.F) { observe(f, target.Name, func() { target.Fn(f) }) }
	}
	unreported = len(plan) - 1
	if channel.Proof == "" {
		send(plan...)
	}
	if unreported == 0 {
		send("done")
	}
}

// MatchNothing stands in for regular expressions, which no flag asks for.
func MatchNothing(string, string) (bool, error) {
	return false, nil
}
