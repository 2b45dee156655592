"""The work that is timed, and the stock commands that do it with no sandbox."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from timing import BUILD, ENVIRONMENT, write_tree

Case = tuple[str, str]
ENTRY = {"python": "solution.py", "javascript": "solution.js", "typescript": "solution.ts",
         "java": "Solution.java", "go": "solution.go", "c": "solution.c", "cpp": "solution.cpp"}  # fmt: skip


@dataclass
class Workload:
    name: str
    language: str
    source: str  # with SALT where a number makes each solution distinct
    steps: list[list[str]]  # run in the solution's folder
    tests: dict[str, str] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)
    program: list[str] = field(default_factory=list)  # run for each case
    targets: tuple[float, float] | None = None

    def write_challenge(self, folder: Path) -> Path:
        kind = "cases\nlimits:\n  time: 20" if self.cases else "unit"
        files = {"challenge.yaml": f"title: Bench\nkind: {kind}\n", "prompt.md": "Timed.\n"}
        files |= {f"{self.language}/tests/visible/{n}": text for n, text in self.tests.items()}
        for number, (given, expected) in enumerate(self.cases):
            files[f"cases/visible/{number:03}.in"] = given
            files[f"cases/visible/{number:03}.out"] = expected
        return write_tree(folder, files)

    def write_solution(self, folder: Path, salt: int) -> Path:
        source = self.source.replace("SALT", str(salt))
        extras = {"go.mod": "module solution\n\ngo 1.19\n"} if self.language == "go" else {}
        write_tree(folder, {ENTRY[self.language]: source, **self.tests, **extras})
        return folder / ENTRY[self.language]

    def build_stock(self, solution: Path) -> None:
        for step in self.steps:
            subprocess.run(
                step, cwd=solution.parent, env=ENVIRONMENT, capture_output=True, check=True
            )

    def run_stock_cases(self, solution: Path, challenge: Path) -> None:
        for number, (_, expected) in enumerate(self.cases):
            with (challenge / f"cases/visible/{number:03}.in").open() as given:
                printed = subprocess.check_output(
                    self.program, stdin=given, cwd=solution.parent, env=ENVIRONMENT
                )
            if printed.split() != expected.encode().split():
                raise RuntimeError(f"{self.name}: the stock command's output is wrong")

    def run_stock(self, solution: Path, challenge: Path) -> None:
        self.build_stock(solution)
        self.run_stock_cases(solution, challenge)


def tool(name: str) -> str:
    return shutil.which(name) or name


def suite(count: int, head: str, test: Callable[[int, int], str], tail: str = "") -> str:
    return head + "".join(test(n, n * (n + 1) // 2) + "\n" for n in range(count)) + tail


def python_unit(count: int) -> Workload:
    tests = suite(
        count,
        "from solution import total\n",
        lambda n, sum: f"def test_{n}():\n    assert total({n}) == {sum}",
    )
    source = "def total(n):\n    return sum(range(n + 1)) if n >= 0 else SALT\n"
    return Workload(
        "Python unit tests",
        "python",
        source,
        [[sys.executable, "-m", "pytest", "-q"]],
        {"test_solution.py": tests},
        targets=(10, 10),
    )


def node_tests(count: int, head: str) -> str:
    return suite(
        count,
        head,
        lambda n, sum: f'test("total {n}", () => assert.strictEqual(total({n}), {sum}));',
    )


def javascript_unit(count: int) -> Workload:
    head = 'const test = require("node:test");\nconst assert = require("node:assert");\nconst { total } = require("./solution");\n'
    source = "exports.total = (n) => (n >= 0 ? (n * (n + 1)) / 2 : SALT);\n"
    return Workload(
        "JavaScript unit tests",
        "javascript",
        source,
        [[tool("node"), "--test"]],
        {"solution.test.js": node_tests(count, head)},
        targets=(4, 2),
    )


def typescript_unit(count: int) -> Workload:
    head = 'import test from "node:test";\nimport assert from "node:assert";\nimport { total } from "./solution";\n'
    source = "export const total = (n: number): number => (n >= 0 ? (n * (n + 1)) / 2 : SALT);\n"
    steps = [[tool("tsx"), "--test", "solution.test.ts"]]
    return Workload(
        "TypeScript unit tests",
        "typescript",
        source,
        steps,
        {"solution.test.ts": node_tests(count, head)},
        targets=(12, 6),
    )


def java_unit(count: int) -> Workload:
    head = "import org.junit.jupiter.api.Test;\nimport static org.junit.jupiter.api.Assertions.*;\nclass SolutionTest {\n"
    tests = suite(
        count,
        head,
        lambda n, sum: f"@Test void total{n}() {{ assertEquals({sum}, Solution.total({n})); }}",
        "}\n",
    )
    source = "public class Solution { static int total(int n) { return n >= 0 ? n * (n + 1) / 2 : SALT; } }\n"
    console = str(next((BUILD / "libraries/java/stock").glob("*.jar")))
    steps = [
        [tool("javac"), "-cp", console, "Solution.java", "SolutionTest.java"],
        [tool("java"), "-jar", console, "execute", "-cp", ".", "-c", "SolutionTest"],
    ]
    return Workload(
        "Java unit tests", "java", source, steps, {"SolutionTest.java": tests}, targets=(20, 6)
    )


def go_unit(count: int) -> Workload:
    head = 'package solution\nimport "testing"\n'
    tests = suite(
        count,
        head,
        lambda n, sum: (
            f"func TestTotal{n}(t *testing.T) {{ if got := Total({n}); got != {sum} {{ t.Error(got) }} }}"
        ),
    )
    source = "package solution\nfunc Total(n int) int { if n < 0 { return SALT }; return n * (n + 1) / 2 }\n"
    return Workload(
        "Go unit tests",
        "go",
        source,
        [[tool("go"), "test"]],
        {"solution_test.go": tests},
        targets=(2, 2),
    )


BUILDS = {
    "java": [[tool("javac"), "Solution.java"]],
    "go": [[tool("go"), "build", "-o", "program"]],
    "c": [[tool("gcc"), "-O2", "-o", "program", "solution.c"]],
    "cpp": [[tool("g++"), "-O2", "-o", "program", "solution.cpp"]],
}
PROGRAMS = {
    "python": [sys.executable, "solution.py"],
    "javascript": [tool("node"), "solution.js"],
    "typescript": [tool("tsx"), "solution.ts"],
    "java": [tool("java"), "Solution"],
}
SUMMING = {
    "python": "import sys\nprint(sum(map(int, sys.stdin.read().split())) or SALT)\n",
    "java": """import java.io.*;
public class Solution { public static void main(String[] arguments) throws IOException {
    var tokens = new StreamTokenizer(new BufferedReader(new InputStreamReader(System.in)));
    long sum = 0;
    while (tokens.nextToken() != StreamTokenizer.TT_EOF) sum += (long) tokens.nval;
    System.out.println(sum != 0 ? sum : SALT);
} }
""",
    "cpp": """#include <bits/stdc++.h>
using namespace std;
int main() {
    ios::sync_with_stdio(false);
    vector<long long> numbers{istream_iterator<long long>(cin), {}};
    sort(numbers.begin(), numbers.end());
    cout << (numbers.empty() ? SALT : accumulate(numbers.begin(), numbers.end(), 0LL)) << endl;
}
""",
}


def with_cases(name: str, language: str, source: str, cases: list[Case]) -> Workload:
    program = PROGRAMS.get(language, ["./program"])
    return Workload(name, language, source, BUILDS.get(language, []), cases=cases, program=program)


def summing(name: str, language: str, count: int, numbers: int = 50) -> Workload:
    rows = [range(100_000 + start, 100_000 + start + numbers) for start in range(count)]
    cases = [("\n".join(map(str, row)) + "\n", f"{sum(row)}\n") for row in rows]
    return with_cases(name, language, SUMMING[language], cases)


def main_table() -> list[Workload]:
    stdin = [("Java", "java", (4, 3)), ("Python", "python", (4, 4)), ("C++", "cpp", (3, 3))]
    rows = [make(8) for make in (python_unit, javascript_unit, typescript_unit, java_unit, go_unit)]
    for title, language, targets in stdin:
        rows.append(summing(f"{title}, 10 stdin cases", language, 10))
        rows[-1].targets = targets
    return rows


def larger_inputs() -> list[Workload]:
    rows = [
        make(200) for make in (python_unit, javascript_unit, typescript_unit, java_unit, go_unit)
    ]
    for row in rows:
        row.name, row.targets = row.name.replace(" unit tests", ", 200 unit tests"), None
    for title, language in (("Java", "java"), ("Python", "python"), ("C++", "cpp")):
        rows.append(summing(f"{title}, 100 stdin cases", language, 100))
        rows.append(summing(f"{title}, 10 MB stdin", language, 1, 1_360_000))
    return rows


# Counts the Collatz steps of every number below the input.
LOOP = "for (%s i = 1; i < n; i++) for (%s x = i; x != 1; steps++) x = x %% 2 == 0 ? x / 2 : 3 * x + 1;"
NODE = (
    'const n = Number(require("fs").readFileSync(0, "utf8")); let steps = 0;\n'
    + LOOP % ("let", "let")
    + "\nconsole.log(steps); // SALT\n"
)
NATIVE = (
    '#include <stdio.h>\nint main(void) { long n, steps = 0; scanf("%ld", &n);\n'
    + LOOP % ("long", "long")
    + '\nprintf("%ld", steps); } // SALT\n'
)
HEAVY = {
    "python": "def count(n, steps=0):\n    for x in range(1, n):\n        while x != 1:\n            x = 3 * x + 1 if x % 2 else x // 2\n            steps += 1\n    return steps\nprint(count(int(input())))  # SALT\n",
    "javascript": NODE,
    "typescript": NODE,
    "java": "public class Solution { public static void main(String[] a) { long n = new java.util.Scanner(System.in).nextLong(), steps = 0;\n"
    + LOOP % ("long", "long")
    + "\nSystem.out.println(steps); } } // SALT\n",
    "go": 'package main\nimport "fmt"\nfunc main() { var n, steps int; fmt.Scan(&n)\nfor i := 1; i < n; i++ { for x := i; x != 1; steps++ { if x%2 == 0 { x /= 2 } else { x = 3*x + 1 } } }\nfmt.Println(steps) } // SALT\n',
    "c": NATIVE,
    "cpp": NATIVE,
}
HEAVY_SIZES = {"python": 150_000, "javascript": 1_000_000, "typescript": 1_000_000}


def collatz_steps(below: int) -> int:
    steps = [0, 0]
    for start in range(2, below):
        x, taken = start, 0
        while x >= start:
            x, taken = 3 * x + 1 if x % 2 else x // 2, taken + 1
        steps.append(taken + steps[x])
    return sum(steps)


def cpu_heavy() -> list[Workload]:
    sizes = {language: HEAVY_SIZES.get(language, 3_000_000) for language in HEAVY}
    answers = {size: collatz_steps(size) for size in set(sizes.values())}
    return [
        with_cases(name, name, HEAVY[name], [(f"{n}\n", f"{answers[n]}\n")])
        for name, n in sizes.items()
    ]
