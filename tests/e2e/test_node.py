"""JavaScript and TypeScript run as they do under node, node --test and tsx."""

import os
import shutil

import pytest
from solution_tables import assert_accepted, grade_table, messages, outcomes, verdicts
from support import grade, write_tree

COMMONJS = "exports.add = (a, b) => { %s; return a + b; };"
MODULE = "export function add(a, b) { return a + b; }"
HEAD = """
import test, { after, afterEach, before, beforeEach, describe, it } from "node:test";
import assert from "node:assert/strict";
import { add } from "./solution";
"""
FEATURES = """
import { readFileSync } from "node:fs";
import { one } from "./lib/helper.js";

let started = 0, fixture;
before(() => { started++; });
beforeEach(() => { fixture = started; });

test("fixtures", () => assert.equal(add(fixture, one), 2));
test("data", () => assert.equal(readFileSync(new URL("data.txt", import.meta.url), "utf8"), "x"));
test("fails", () => assert.equal(add(2, 2), 5));
test("fails", () => { throw new TypeError("broken"); });
test("subtests", async (t) => {
  await t.test("passes", () => {});
  await t.test("fails", () => assert.fail());
});
test("callback", (t, done) => { setTimeout(done, 1); });
test("mock", (t) => {
  t.mock.method(Math, "floor", () => 7);
  assert.equal(Math.floor(1), 7);
});
test("skips itself", (t) => t.skip());
test.skip("disabled", () => assert.fail());
test("to do", { todo: true }, () => assert.fail());
test.only("only", () => {});
test("never settles", () => new Promise(() => {}));
test("times out", { timeout: 10 }, () => new Promise((resolve) => setTimeout(resolve, 50)));
test("fails late", () => { setTimeout(() => assert.fail(), 1); });
describe("outer", async () => {
  await null;
  describe("inner", () => it("async", async () => assert.equal(await add(1, 1), 2)));
});
describe("concurrent", { concurrency: true }, () => {
  it("slow", () => new Promise((resolve) => setTimeout(resolve, 20)));
  it("quick", (t) => { t.test("not awaited", () => {}); });
});
describe("before", () => { before(() => assert.fail()); it("test", () => {}); });
describe("after", () => { after(() => assert.fail()); it("test", () => {}); });
describe("afterEach", () => { afterEach(() => assert.fail()); it("test", () => {}); });
"""
THREE = HEAD + "".join(f'test("{n}", () => assert.equal(add({n}, 1), {n + 1}));' for n in (1, 2, 3))
HOG = "const all = []; for (;;) all.push({ at: all.length });"
TYPED = """
import type { Missing } from "./nowhere";
export interface Point { x: number }
export enum Sign { Plus = 1 }
namespace Inner { export const sign = Sign.Plus; }
const logged = (method: any, _context: unknown) => method;
class Adder {
  constructor(private readonly a: number) {}
  @logged to(b: number) { return this.a + Inner.sign * b; }
}
export const add = (a: number, b: number): string => new Adder(a).to(b) satisfies number;
"""


@pytest.mark.parametrize("language, suffix", [("javascript", "js"), ("typescript", "ts")])
def test_node_test_features(tmp_path, language, suffix):
    tests = {
        f"solution.test.{suffix}": HEAD + FEATURES,
        f"lib/helper.{suffix}": "export const one = 1;",
        "data.txt": "x",
    }
    [result] = grade(tmp_path, language, "unit", tests, [MODULE])
    passing = ["fixtures", "data", "subtests > passes", "callback", "mock", "only"]
    passing += ["concurrent > slow", "concurrent > quick > not awaited"]
    failing = ["fails", "subtests > fails", "skips itself", "fails late"]
    assert outcomes(result) == {
        **dict.fromkeys([*passing, "outer > inner > async"], "ACCEPTED"),
        **dict.fromkeys(failing, "WRONG_ANSWER"),
        **{f"{hook} > test": "WRONG_ANSWER" for hook in ("before", "after", "afterEach")},
        **dict.fromkeys(["fails (2)", "never settles", "times out"], "RUNTIME_ERROR"),
    }
    assert f"solution.test.{suffix}:15:" in messages(result)
    assert result["stdout"] == result["stderr"] == ""


def test_each_file_has_its_own_hooks_and_modules_of_either_kind(tmp_path):
    check = 'test("adds", () => { assert.equal(add(1, 2), 3); assert.equal(calls(), 1); });'
    required = 'const test = require("node:test"), assert = require("assert");'
    tests = {
        "a.test.mjs": HEAD + 'import { calls } from "./solution.js"; await null;' + check,
        "b.test.cjs": required + 'const { add, calls } = require("./solution");' + check,
        "c.test.js": required
        + f'import("./solution.js").then(({{ add, calls }}) => {{ {check} }});',
        "0.test.js": HEAD + 'beforeEach(() => add(0, 0)); test("hooked", () => {});',
    }
    counter = "let count = 0; const add = (a, b) => (count++, a + b), calls = () => count;"
    solutions = {
        "CommonJS": counter + "module.exports = { add, calls };",
        "ES module": counter + "export { add, calls };",
    }
    results = grade_table(tmp_path, "javascript", "unit", tests, solutions)
    assert_accepted(results)
    assert {result["total"] for result in results.values()} == {4}


def test_a_test_can_ask_for_a_fresh_copy_of_the_solution(tmp_path):
    source = """
        const test = require("node:test"), assert = require("assert");
        for (const round of [1, 2]) {
            test("require", () => {
                delete require.cache[require.resolve("./solution")];
                assert.equal(require("./solution").next(), 1);
            });
            test("import", async () => {
                assert.equal((await import(`./solution?${round}`)).next(), 1);
            });
        }"""
    solutions = {"counter": "let count = 0; exports.next = () => ++count;"}
    assert_accepted(grade_table(tmp_path, "javascript", "unit", {"a.test.js": source}, solutions))


def test_results_survive_a_later_test(tmp_path):
    endings = {"crash": "process.kill(process.pid, 9)", "loop": "for (;;);", "memory": HOG}
    solutions = {name: COMMONJS % f"if (a === 2) {{ {text} }}" for name, text in endings.items()}
    tests = {"a.test.js": THREE, "b.test.js": THREE}
    flags = ("--time-limit", 1.5, "--memory-limit", 96)
    results = grade_table(tmp_path, "javascript", "unit", tests, solutions, *flags)
    assert verdicts(results) == {
        "crash": "RUNTIME_ERROR",
        "loop": "TIME_LIMIT_EXCEEDED",
        "memory": "MEMORY_LIMIT_EXCEEDED",
    }
    assert {(result["passed"], result["total"]) for result in results.values()} == {(1, 6)}


@pytest.mark.parametrize("language", ["javascript", "typescript"])
@pytest.mark.parametrize(
    "kind, tests", [("unit", {"a.test.js": THREE}), ("script", "add(1, 1)"), ("cases", [("", "")])]
)
def test_code_that_does_not_load_names_the_cause(tmp_path, language, kind, tests):
    solutions = {
        "CommonJS": "\n" + COMMONJS % "a +* b",
        "ES module": 'import "fs";\n' + MODULE + ")",
        "missing": 'require("left-pad");' + COMMONJS % "",
    }
    results = grade_table(tmp_path, language, kind, tests, solutions)
    assert list(verdicts(results).values()) == ["COMPILE_ERROR", "COMPILE_ERROR", "RUNTIME_ERROR"]
    assert "s:2" in results["CommonJS"]["compile_output"]
    assert "s:2" in results["ES module"]["compile_output"]
    assert "Cannot find module 'left-pad'" in messages(results["missing"])


def test_typescript_is_compiled_but_not_checked(tmp_path):
    test = (
        THREE
        + 'import { Point, Sign } from "./solution.ts"; const point: Point = { x: Sign.Plus };'
    )
    solutions = {"typed": TYPED, "top-level await": TYPED + "await null;"}
    assert_accepted(grade_table(tmp_path, "typescript", "unit", {"a.test.ts": test}, solutions))


@pytest.mark.parametrize("language", ["javascript", "typescript"])
def test_cases_run_as_the_node_command_does(tmp_path, language):
    echo = 'console.log(require("fs").readFileSync(0, "utf8"));'
    lines = 'require("readline").createInterface({ input: process.stdin })'
    solutions = {
        "descriptor": echo,
        "/dev/stdin": echo.replace("0", '"/dev/stdin"'),
        "readline": lines + '.on("line", console.log);',
        "pipe": "process.stdin.pipe(process.stdout);",
        "top-level await": "for await (const chunk of process.stdin) console.log(`${chunk}`);",
        "unread input": 'console.log("é 1"); process.exit(0);',
        "main guard": f"if (require.main === module && !module.parent) {echo}",
        "module's main guard": 'import fs from "fs"; '
        'if (import.meta.url === `file://${process.argv[1]}`) console.log("é 1");',
        "ticks before jobs": 'Promise.resolve().then(() => console.log(" 1")); '
        'process.nextTick(() => process.stdout.write("é"));',
        "exit hook": f'process.on("exit", () => {{ {echo} }});',
        "a worker": 'const { Worker, isMainThread } = require("worker_threads"); '
        'if (isMainThread) new Worker(__filename); else console.log("é 1");',
        "deep recursion": "const f = (n) => (n ? 1 + f(n - 1) : 0); f(300_000);" + echo,
        "much garbage": "let kept = []; for (let i = 0; i < 4e6; i++) kept[i % 5e5] = [i, i];"
        + echo,
    }
    assert_accepted(grade_table(tmp_path, language, "cases", [("é 1\n", "é 1\n")], solutions))


def test_failing_cases(tmp_path):
    solutions = {
        "exit": "process.exitCode = 3;",
        "throw": "null.x;",
        "rejection": "export {}; await Promise.reject(new Error());",
        "unsettled": "export {}; await new Promise(() => {});",
        "endless recursion": "(function f() { f(); })();",
        "small objects": HOG,
        "large arrays": "const all = []; for (;;) all.push(new Array(1e7).fill(0.5));",
        "one growing array": "const all = []; for (;;) all.push(1);",
        "buffers": "const all = []; for (;;) all.push(Buffer.alloc(1e7, 1));",
    }
    results = grade_table(tmp_path, "javascript", "cases", [("", "")], solutions, "--time-limit", 9)
    assert list(verdicts(results).values()) == 5 * ["RUNTIME_ERROR"] + 4 * ["MEMORY_LIMIT_EXCEEDED"]


@pytest.mark.parametrize("language", ["javascript", "typescript"])
def test_a_script_may_close_the_solution(tmp_path, language):
    script = "}\nconst assert = require('assert'); console.assert(add(1, 2) === 3);"
    start = "const assert = 1; const add = (a, b) => {"
    solutions = [start + f"return {value};" for value in ("a + b", "a - b", "c", "a +")]
    results = grade(tmp_path, language, "script", script, solutions)
    expected = ["ACCEPTED", "WRONG_ANSWER", "RUNTIME_ERROR", "COMPILE_ERROR"]
    assert [result["verdict"] for result in results] == expected


@pytest.mark.parametrize("language", ["javascript", "typescript"])
def test_a_job_sees_nothing_of_the_one_before(tmp_path, language):
    visit = """
        const fs = require("fs"), files = ["mark", require("os").tmpdir() + "/mark"];
        let seen = "mark" in {} || "MARK" in process.env || files.some(fs.existsSync);
        const token = Buffer.of(109, 97, 114, 107, 1, 2, 3);
        for (let i = 0; i < 99; i++) seen ||= Buffer.allocUnsafeSlow(1 << 16).includes(token);
        Object.prototype.mark = process.env.MARK = 1;
        for (const file of files) fs.writeFileSync(file, Buffer.alloc(1 << 20, token));
        console.log(seen);"""
    solutions = {number: f"{visit} // {number}" for number in range(3)}
    cases = 2 * [("", "false")]
    assert_accepted(grade_table(tmp_path, language, "cases", cases, solutions, "--jobs", 1))


def test_each_run_has_random_numbers_of_its_own(tmp_path):
    solutions = [f"console.log(Math.random()); // {number}" for number in range(3)]
    results = grade(tmp_path, "javascript", "cases", [("", "")], solutions)
    assert len({result["stdout"] for result in results}) == 3


def test_the_least_memory_limit_is_enough_for_node_test(tmp_path):
    flags = ("--memory-limit", 48)
    tests = {"a.test.js": THREE}
    assert_accepted(grade_table(tmp_path, "javascript", "unit", tests, {"sum": MODULE}, *flags))


def test_a_shim_for_node_and_libraries_of_the_users(tmp_path):
    node = shutil.which(os.environ.get("ASSAY_NODE", "node"))
    files = {
        "shims/node": f'#!/bin/sh\nexec "{node}" "$@"\n',
        "my modules/common/index.js": "exports.one = 1;",
        "my modules/modern/package.json": '{"type": "module", "exports": "./index.js"}',
        "my modules/modern/index.js": "export const two = await 2;",
    }
    write_tree(tmp_path, files)
    (tmp_path / "shims/node").chmod(0o755)
    flags = ["--node", tmp_path / "shims/node", "--node-libraries", tmp_path / "my modules"]
    flags += ["--cache-dir", tmp_path / "the cache"]
    source = 'import { one } from "common"; import { two } from "modern"; console.log(one + two);'
    solutions = {"user": source}
    assert_accepted(grade_table(tmp_path, "javascript", "cases", [("", "3")], solutions, *flags))
