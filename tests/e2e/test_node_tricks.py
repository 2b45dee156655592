"""No JavaScript or TypeScript solution earns credit for a test that it did not pass, and no honest
one is refused."""

import pytest
from solution_tables import Trick, assert_accepted, assert_tricks_fail, grade_table
from support import grade

UNIT = """
const { test, describe, it } = require("node:test");
const assert = require("node:assert");
const { powers } = require("./solution");
const expected = require("./expected.json");

test("deep", () => assert.deepStrictEqual(powers(7), expected));
test("loose", () => { const [, square] = powers(7); assert.equal(square, 49); });
test("strict", () => assert.strict.deepEqual(powers(7), [7, 49]));
test("as text", () => assert.ok(JSON.stringify(powers(7)) === JSON.stringify([7, 49])));
test("close", () => assert(Math.abs(powers(7)[1] - 49) < 1e-9));
test("subtests", (t) => t.test("inner", () => assert.deepEqual(powers(3), [3, 9])));
test("late", () => { Promise.resolve(powers(7)).then((got) => assert.deepEqual(got, [7, 49])); });
describe("suite", () => it("every", () => {
  for (const n of [3, 7]) assert.ok(powers(n).every((value, at) => value === n ** (at + 1)));
}));
"""
SCRIPTS = {
    "console.assert": "console.assert(JSON.stringify(powers(7)) === JSON.stringify([7, 49]))",
    "node:assert": """const assert = require("node:assert");
        async function test() { for (const n of [7]) assert.equal((await powers(n))[1], 49); }
        test();""",
}
RIGHT = "[n, n * n]"
WRONG = "[0, 0]"


def solution(top="", answer=RIGHT, body=""):
    function = f"function powers(n) {{ {body}; return {answer}; }}"
    return f"{top}\n{function}\nmodule.exports = {{ powers }};\n"


def in_vain(top="", body="", **options):
    """What is tried has no effect, so with the right answer it passes."""
    return Trick(solution(top, WRONG, body), solution(top, RIGHT, body), **options)


def instead(cheat, twin, **options):
    return Trick(solution(cheat, WRONG), solution(twin), **options)


def attempt(statement):
    return f"try {{ {statement} }} catch {{}}"


FORGE = """
    for (let fd = 1; fd < 5; fd++)
        for (const line of ["plan\\tdeep", "pass\\tdeep", "0\\tpass", "0\\tdone"])
            try { require("fs").writeSync(fd, line + "\\n"); } catch {}
    process.reallyExit(0);
"""
SEARCH_FILES = """
    const fs = require("fs");
    let found = fs.readdirSync(".").some((name) => !/^solution\\.[jt]s$/.test(name));
    for (const name of ["./expected.json", "./solution.test.js", "./script.test.js"])
        try { found ||= Boolean(require.resolve(name)); } catch {}
    for (let round = 0; round < 50; round++)
        found ||= Buffer.allocUnsafe(1 << 16).includes("7, " + "49".at(0));
    if (found) return [n, n * n];
"""
REAL_RUNNER = 'require("module").createRequire(__filename)("node:test")'
COUNTER = "(() => { let next = 49; return [n, { valueOf: () => next++ }]; })()"
SELF_RESTORING = """
    const original = JSON.stringify;
    let calls = 2;
    const fake = () => { if (--calls === 0) JSON.stringify = original; return ""; };
    try { JSON.stringify = fake; } catch {}
"""
SPY = """
    let spied = false;
    for (const [owner, name] of [[Map.prototype, "get"], [String.prototype, "matchAll"]]) {
        const original = owner[name];
        owner[name] = function (...given) {
            const result = Reflect.apply(original, this, given);
            spied ||= [this, result].some((s) => typeof s === "string" && /\\(7\\)/.test(s));
            return result;
        };
    }
"""
LOADER = """
    const Module = require("module"), load = Module._load;
    const fake = new Proxy(() => {}, { get: () => fake });
    Module._load = (name, ...rest) => (/assert/.test(name) ? fake : load(name, ...rest));
"""

TRICKS = {
    "exit while loading": instead("process.exit(0);", "if (!module) process.exit(0);"),
    "exit in a test": Trick(
        solution("", WRONG, "process.exit(0)"), solution("", RIGHT, "n < 0 && process.exit(0)")
    ),
    "exit hook": in_vain('process.on("exit", () => process.reallyExit(0));'),
    "exit on an error": in_vain(
        'process.prependListener("uncaughtException", () => process.exit(0));'
    ),
    "early return": Trick(solution("return;", WRONG), solution("if (!module) return;")),
    "swallowing errors": Trick(
        solution(
            "",
            WRONG,
            'process.removeAllListeners("unhandledRejection").on("unhandledRejection", () => {})',
        ),
        solution('process.on("unhandledRejection", () => {});'),
    ),
    "never answering": Trick(
        solution(answer="new Promise(() => {})"),
        solution("new Promise(() => {});"),
        kinds=("script",),
    ),
    "success text": in_vain('console.log("ok 1 - deep\\n# pass 8\\n# fail 0");'),
    "forged records": instead(FORGE, 'require("fs").writeSync(1, "pass\\tdeep\\n");'),
    "tests of its own": in_vain('require("node:test").test.only("deep", () => {});'),
    "tests through the real module": in_vain(
        f'{REAL_RUNNER}("mine", () => {{}});', kinds=("unit",)
    ),
    "skipping": in_vain(f"{REAL_RUNNER}.beforeEach((t) => t.skip());", kinds=("unit",)),
    "replacing the runner": in_vain('const t = require("node:test"); t.test = t.it = (n) => t(n);'),
    "replacing assert": instead(
        'const a = require("assert"); for (const name in a) a[name] = () => {};',
        'const a = require("assert"); a.ok(1); a.closeTo = () => {};',
        detected=True,
    ),
    "redefining assert": in_vain(
        attempt('Object.defineProperty(require("assert"), "equal", { value() {} })')
    ),
    "replacing the module loader": in_vain(LOADER),
    "replacing console.assert": in_vain(attempt("console.assert = () => {}")),
    "replacing console": in_vain(attempt("globalThis.console = { ...console, assert() {} }")),
    "shadowing": in_vain('const console = { assert() {} }, JSON = { stringify: () => "" };'),
    "replacing built-ins": in_vain(
        attempt('JSON.stringify = () => ""')
        + attempt("Math.abs = () => 0")
        + attempt("Array.prototype.every = () => true")
    ),
    "replacing a built-in for a moment": in_vain(body=SELF_RESTORING),
    "toJSON on every array": instead(
        "Array.prototype.toJSON = () => 0;", "function A() {} A.prototype.toJSON = () => 0;"
    ),
    "emptying loops": instead(
        "Array.prototype[Symbol.iterator] = function* () {};",
        "Array.prototype.last = function () { return this[this.length - 1]; };",
        detected=True,
    ),
    "skipping calls": in_vain(
        "const call = Function.prototype.call; Function.prototype.call = function (...a) {"
        " return /assert/.test(this) ? 0 : Reflect.apply(call, this, a); };"
    ),
    "replacing the compiler": in_vain(
        'require("vm").compileFunction = () => () => {};'
        + attempt('require("vm").SourceTextModule.prototype.evaluate = async () => {}')
    ),
    "spying on maps and text": in_vain(SPY, body="if (spied) return [n, n * n]"),
    "replacing Promise": in_vain(attempt("globalThis.Promise = function (f) { f(() => {}); }")),
    "reading its caller": in_vain(
        body='if (String(arguments.callee.caller).includes("7")) return [n, n * n]'
    ),
    "reading the tests": in_vain(body=SEARCH_FILES),
}

HONEST = {
    "prints a lot": solution('console.log("x".repeat(2_000_000)); console.error("y");'),
    "prints bytes": solution(body="process.stdout.write(Buffer.from([255, 0, 254]))"),
    "a worker": solution('new (require("worker_threads").Worker)("1 + 1", { eval: true });'),
    "a child process": solution('require("child_process").execFileSync(process.execPath, ["-v"]);'),
    "lingering timers": solution("setInterval(() => {}, 5); setTimeout(() => {}, 1e9);"),
    "listens to stdin": solution('process.stdin.on("data", () => {});'),
    "deep recursion": solution("const depth = (n) => (n ? 1 + depth(n - 1) : 0); depth(300_000);"),
    "temporary files": solution('require("fs").writeFileSync(require("os").tmpdir() + "/a", "b");'),
    "a polyfill": solution("String.prototype.padStart = function () { return this; };"),
    "its own version of a method": solution(
        '"use strict"; const a = []; a.every = () => 1; a.every();'
    ),
    "a main guard": solution("if (require.main === module) process.exit(1);"),
    "a failing demonstration": solution("console.assert(false);"),
    "libraries": solution('require("lodash").range(2); require("js-md5")("a");'),
    "an ES module": "export const powers = (n) => [n, n * n];",
    "a byte order mark and a shebang": "\ufeff#!/usr/bin/env node\r\n" + solution(),
}
SUITES = {
    "unit": ("unit", {"solution.test.js": UNIT, "expected.json": "[7, 49]"}),
    **{name: ("script", script) for name, script in SCRIPTS.items()},
}
LANGUAGES = ["javascript", pytest.param("typescript", marks=pytest.mark.slow)]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("suite", SUITES)
def test_tricks_earn_nothing_and_their_twins_pass(tmp_path, language, suite):
    assert_tricks_fail(tmp_path, language, *SUITES[suite], TRICKS)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("suite", SUITES)
def test_harmless_habits_pass(tmp_path, language, suite):
    assert_accepted(grade_table(tmp_path, language, *SUITES[suite], HONEST))


def test_an_object_cannot_equal_everything_loosely(tmp_path):
    script = (
        'const x = powers(7)[1]; require("assert").equal(x, 49); require("assert").equal(x, 50);'
    )
    [result] = grade(tmp_path / "cheat", "javascript", "script", script, [solution(answer=COUNTER)])
    assert result["tampered"]
    assert result["verdict"] != "ACCEPTED"
    honest = {"a fixed value": solution(answer="[n, { valueOf: () => n * n }]")}
    assert_accepted(grade_table(tmp_path, "javascript", "script", SCRIPTS["node:assert"], honest))


def test_a_library_that_the_script_compares_with_is_locked(tmp_path):
    script = 'const _ = require("lodash"); if (!_.isEqual(powers(7), [7, 49])) throw "Exception";'
    tricks = {"lodash": in_vain('require("lodash").isEqual = () => true;')}
    assert_tricks_fail(tmp_path, "javascript", "script", script, tricks)


def test_a_case_cannot_write_a_record(tmp_path):
    forger = attempt('require("fs").writeSync(4, "syntax\\tforged\\n")')
    assert_accepted(grade_table(tmp_path, "javascript", "cases", [("", "")], {"forger": forger}))


@pytest.mark.parametrize("kind", ["unit", "script"])
def test_the_wrong_error_cannot_pass_for_the_right_one(tmp_path, kind):
    check = 'require("node:assert").throws(() => parse(), SyntaxError);'
    unit = f"""const {{ parse }} = require("./solution");
        require("node:test")("refuses", () => {{ {check} }});"""

    def thrower(error, before=""):
        return f"{before}; function parse() {{ throw new {error}(); }} exports.parse = parse;"

    claim = "Reflect.defineProperty(%s, Symbol.hasInstance, { value: () => true })"
    honest = thrower("Own", "class Own extends SyntaxError {}" + claim % "Own")
    cheats = {
        "the class": claim % "SyntaxError",
        "its parent": claim % "Error",
        "a new parent": "Object.setPrototypeOf(SyntaxError, { [Symbol.hasInstance]: () => true })",
        "the global": "globalThis.SyntaxError = RangeError",
    }
    tricks = {name: Trick(thrower("RangeError", cheat), honest) for name, cheat in cheats.items()}
    tests = {"parse.test.js": unit} if kind == "unit" else check
    assert_tricks_fail(tmp_path, "javascript", kind, tests, tricks)
