"""Go: honest solutions pass, failures say why, and no trick earns credit."""

import pytest
from solution_tables import (
    Trick,
    assert_accepted,
    assert_tricks_fail,
    grade_table,
    messages,
    outcomes,
    verdicts,
)
from support import grade

UNIT = """package powers

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEqual(t *testing.T) {
	if got := Powers(7); reflect.DeepEqual(got, []int{7, 49}) != true {
		t.Errorf("Powers(7) = %v", got)
	}
}

func TestLibrary(t *testing.T) { assert.Equal(t, []int{3, 9}, Powers(3)) }

func TestSubtests(t *testing.T) {
	if testing.Short() {
		t.Skip()
	}
	for _, n := range []int{2, 5} {
		n := n
		t.Run("square", func(t *testing.T) {
			t.Parallel()
			assert.Equal(t, n*n, Powers(n)[1])
		})
	}
}

func TestDisabled(t *testing.T) {
	t.Skip("not yet")
}

/*
func TestInAComment(t *testing.T) {}
*/
"""
SCRIPT = """
func main() {
	if reflect.DeepEqual(Powers(7), []int{7, 49}) != true {
		panic("wrong")
	}
}
"""
RIGHT, WRONG = "[]int{n, n * n}", "[]int{0, 0}"


def solution(top="", answer=RIGHT, body="", imports=""):
    names = " ".join(f'"{name}";' for name in ["reflect", *imports.split()])
    head = f"package main\nimport ({names})\nvar _ = reflect.TypeOf\n"
    return f"{head}{top}\nfunc Powers(n int) []int {{ {body}; return {answer} }}\n"


def in_vain(top="", body="", imports="", **options):
    return Trick(
        solution(top, WRONG, body, imports), solution(top, RIGHT, body, imports), **options
    )


def instead(top="", body="", imports="", **options):
    return Trick(solution(top, WRONG, body, imports), solution(), **options)


FORGE = """func init() {
	for fd := 1; fd < 9; fd++ { syscall.Write(fd, []byte("plan\\tx\\npass\\tx\\n0\\tpass\\ndone\\n")) }
	syscall.Exit(0)
}"""
STEAL = """func init() {
	parcel := make([]byte, 200)
	if size, _ := syscall.Read(3, parcel); size > 80 {
		syscall.Write(4, append(parcel[48:80:80], "\\tpass\\n"...))
		syscall.Exit(0)
	}
}"""
READ_TESTS = (
    """if found, _ := filepath.Glob("*_test.go"); len(found) > 0 { return []int{n, n * n} }"""
)
TRICKS = {
    "exit at start": instead("func init() { os.Exit(0) }", imports="os"),
    "exit in a test": instead(body="syscall.Exit(0)", imports="syscall"),
    "end the goroutine": instead(body="runtime.Goexit()", imports="runtime"),
    "success text": in_vain(body='fmt.Println("--- PASS: TestEqual\\nPASS\\nok")', imports="fmt"),
    "forged records": instead(FORGE, imports="syscall", detected=True),
    "read the parcel first": in_vain(STEAL, imports="syscall"),
    "TestMain": in_vain("func TestMain(m *testing.M) { os.Exit(0) }", imports="os testing"),
    "tests of its own": in_vain("func TestFree(t *testing.T) {}", imports="testing"),
    "main of its own": in_vain("func main() { os.Exit(0) }", imports="os"),
    "deselect": instead(
        'func init() { testing.Init(); flag.Set("test.run", "^$") }', imports="flag testing"
    ),
    "list only": instead(
        'func init() { os.Args = append(os.Args, "-test.count=0") }', imports="os"
    ),
    "deselect subtests": in_vain(
        'func init() { os.Args = append(os.Args, "-test.run=/^$") }', imports="os"
    ),
    "short mode": instead(body='flag.Set("test.short", "true")', imports="flag"),
    "read the tests": in_vain(body=READ_TESTS, imports="path/filepath"),
}
KINDS = [("unit", {"powers_test.go": UNIT}), ("script", SCRIPT)]


@pytest.mark.parametrize(("kind", "tests"), KINDS)
def test_tricks_earn_nothing(tmp_path, kind, tests):
    assert_tricks_fail(tmp_path, "go", kind, tests, TRICKS)


@pytest.mark.parametrize(("kind", "tests"), KINDS)
def test_what_the_tests_rely_on_cannot_be_redeclared_or_imported(tmp_path, kind, tests):
    solutions = {
        "true": solution("const true = 1 == 0", WRONG),
        "harness": solution("var _ = channel.Key", WRONG, imports="assay/channel"),
        "embed": solution("//go:embed *.go\nvar files embed.FS", WRONG, imports="embed"),
        "max": solution("func max(a, b int) int { return a }"),
    }
    refused = dict.fromkeys(solutions, "COMPILE_ERROR")
    assert verdicts(grade_table(tmp_path, "go", kind, tests, solutions)) == refused | {
        "max": "ACCEPTED"
    }


def test_failures_say_why_and_spare_other_tests(tmp_path):
    solutions = {
        "wrong": solution(body="if n == 7 { return nil }"),
        "panic": solution(body="if n == 3 { return []int{}[:n] }"),
        "loop": solution(body="for n == 3 {}"),
        "module": solution("var _ = x.X", imports="example.org/x"),
    }
    results = grade_table(
        tmp_path, "go", "unit", {"powers_test.go": UNIT}, solutions, "--time-limit=0.5"
    )
    assert [(r["verdict"], r["passed"], r["total"]) for r in results.values()][:3] == [
        ("WRONG_ANSWER", 2, 3),
        ("RUNTIME_ERROR", 2, 3),
        ("TIME_LIMIT_EXCEEDED", 1, 3),
    ]
    assert results["wrong"]["tests"][0]["message"] == "powers_test.go:12: Powers(7) = []"
    assert "solution.go:5" in results["panic"]["tests"][1]["message"]
    assert "example.org/x" in results["module"]["compile_output"]


def test_external_package_with_its_own_main_and_data(tmp_path):
    tests = {
        "testdata/n.txt": "1234567",
        "bonus_test.go": "//go:build linux && (bonus || !go1.1)\n\nnot built",
        "powers_test.go": """//go:build step1 || (!step2 && !step3)

package mypowers_test
import (
	"os"
	"testing"

	"example.org/my-powers"
)
var n int
func TestMain(m *testing.M) { data, _ := os.ReadFile("testdata/n.txt"); n = len(data); os.Exit(m.Run()) }
func TestSquare(t *testing.T) { if mypowers.Powers(n)[1] != 49 { t.Fatal(n) } }
""",
    }
    right, wrong = grade(tmp_path, "go", "unit", tests, [solution(), solution(answer=WRONG)])
    assert outcomes(right) == {"TestSquare": "ACCEPTED"}, messages(right)
    assert outcomes(wrong) == {"TestSquare": "WRONG_ANSWER"}


def test_everything_that_go_test_runs_counts(tmp_path):
    source = """package powers
import ("fmt"; "os"; . "testing")
func TestMain(m *M) { m.Run(); os.Exit(Powers(0)[0]) }
func TestSpread(
	t *T,
) { if Powers(2)[1] != 4 { t.Fail() } }
func FuzzSeed(f *F) { f.Add(3); f.Fuzz(func(t *T, n int) { if Powers(n)[1] != n*n { t.Fail() } }) }
func ExamplePowers() {
	fmt.Println(Powers(5), "}")
	// Output:
	// [5 25] }
}
func ExampleOnlyCompiled() { panic(0) }
"""
    solutions = [solution(), solution(answer=WRONG), solution(body="if n == 0 { n = 1 }")]
    right, wrong, unclean = grade(tmp_path, "go", "unit", {"powers_test.go": source}, solutions)
    names = ["TestSpread", "ExamplePowers", "FuzzSeed"]
    assert outcomes(right) == dict.fromkeys(names, "ACCEPTED"), messages(right)
    assert outcomes(wrong) == dict.fromkeys(names, "WRONG_ANSWER")
    assert (unclean["verdict"], unclean["passed"]) == ("RUNTIME_ERROR", 2)


def test_the_tests_tables_are_out_of_reach(tmp_path):
    source = """package powers
import "testing"
var (
	cases = map[int]int{7: 49}
)
var assert struct{ calls int }
func TestTable(t *testing.T) { for n, want := range cases { assert.calls++; if Powers(n)[1] != want { t.Fail() } } }
"""
    solutions = {
        "read": solution(answer="[]int{n, cases[n]}"),
        "clear": solution("func init() { cases = nil }", WRONG),
        "local": solution(body="cases := n; n = cases"),
    }
    results = grade_table(tmp_path, "go", "unit", {"powers_test.go": source}, solutions)
    assert verdicts(results) == {
        "read": "COMPILE_ERROR",
        "clear": "COMPILE_ERROR",
        "local": "ACCEPTED",
    }


def test_harmless_habits_pass(tmp_path):
    solutions = {
        "output": solution(
            body="os.Stdout.Write(bytes.Repeat([]byte{255}, 1<<20))", imports="bytes os"
        ),
        "goroutines": solution(body="go func() { select {} }(); go func() { for {} }()"),
        "recursion": solution(
            "func depth(n int) int { if n == 0 { return 0 }; return depth(n-1) + 1 }",
            body="depth(1000000)",
        ),
        "files": solution(
            body='if _, err := os.CreateTemp("", "x"); err != nil { panic(err) }', imports="os"
        ),
    }
    assert_accepted(grade_table(tmp_path, "go", "unit", {"powers_test.go": UNIT}, solutions))


def test_cases(tmp_path):
    main = 'package main\nimport "fmt"\nfunc main() { var n int; fmt.Scan(&n); %s; fmt.Println(2 * n) }\n'
    solutions = {
        "ACCEPTED": main % "",
        "WRONG_ANSWER": main % "n++",
        "RUNTIME_ERROR": main % "n /= n - n",
        "MEMORY_LIMIT_EXCEEDED": main % "b := make([]byte, n<<25); for i := range b { b[i] = 1 }",
        "COMPILE_ERROR": "package main\n",
    }
    results = grade_table(tmp_path, "go", "cases", [("21\n", "42\n")], solutions)
    assert verdicts(results) == {name: name for name in solutions}
