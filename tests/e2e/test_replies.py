"""Chat replies in each language, through extraction and assembly to a verdict."""

import json
import re
import textwrap

import pytest
from evaluating import write_lines
from support import json_lines

pytest_plugins = ["evaluating"]

# The function needs both the prompt's import and its helper. Each example would fail if it ran.
JAVASCRIPT = {
    "context": "const util = require('util');\nconst twice = (x) => 2 * x;\n\n",
    "signature": "function f(x) {\n",
    "body": "  return Number(util.format('%d', twice(x)));\n",
    "example": "const assert = require('assert');\nassert.equal(f(1), 7);\n",
    "test": "const assert = require('assert');\nassert.equal(f(2), 4);\n",
}
C = {
    "context": "#include <stdlib.h>\nstatic int twice(int x) { return 2 * x; }\n\n",
    "signature": "int f(int x) {\n",
    "body": "    return abs(twice(x));\n",
    "example": "int main(void) {\n    return f(1);\n}\n",
    "test": "#include <assert.h>\nint main(void) { assert(f(2) == 4); return 0; }\n",
}
DIALECTS = {
    "python": {
        "context": "import math\n\ndef twice(x):\n    return 2 * x\n\n",
        "signature": 'def f(x):\n    """Doubles."""\n',
        "body": "    y = twice(x)\n    return math.floor(y)\n",
        "close": "",
        "example": "assert f(1) == 7\nprint(f(int(input())))\n",
        "test": "assert f(2) == 4\n",
    },
    "javascript": JAVASCRIPT,
    "typescript": JAVASCRIPT | {"signature": "function f(x: number): number {\n"},
    "java": {
        "context": "import java.util.*;\nclass Problem {\n"
        "    static int twice(int x) { return 2 * x; }\n",
        "signature": "    public static int f(int x) {\n",
        "body": "        return List.of(twice(x)).get(0);\n",
        "end": "}\n",
        "example": "class Main {\n    public static void main(String[] a) { System.exit(1); }\n}\n",
        "test": "class Main { public static void main(String[] a) {\n"
        "assert Problem.f(2) == 4; } }\n",
    },
    "go": {
        "context": 'package main\n\nimport "math"\n\nfunc twice(x int) int { return 2 * x }\n\n',
        "signature": "func f(x int) int {\n",
        "body": "\treturn twice(x) % math.MaxInt\n",
        "example": "func main() {\n\tpanic(f(1))\n}\n",
        "test": '\nfunc main() {\n\tif f(2) != 4 {\n\t\tpanic("wrong")\n\t}\n}\n',
    },
    "c": C,
    "cpp": C,
}


def replies(language, context, signature, body, example, test, close="}\n", end=""):
    def fenced(code):
        return f"```{language}\n{code}```\n"

    function = signature + body + close
    program = context + function + end
    draft = function.replace("twice(x)", "x")
    return {
        "reasoning": f"<think>\n{fenced(draft)}</think>\n{fenced(function)}",
        "several fences": f"{fenced(draft)}Or better:\n{fenced(function)}Use:\n{fenced(example)}",
        "usage example": fenced(program + "\n" + example),
        "no closing fence": f"Here:\n```{language}\n{function}",
        "no fence": f"Here is the code:\n\n{program}\nIt doubles its argument.",
        "body": fenced(body),
        "closed body": body + close + end,
        "body at the margin": fenced(textwrap.dedent(body)),
        "function alone": fenced(textwrap.dedent(function)),
        "repeated class or package": fenced(program),
        "wrong": fenced(draft),
    }


@pytest.mark.parametrize("language", DIALECTS)
def test_each_shape_of_reply_runs(bench, language):
    dialect = DIALECTS[language]
    variant = {"prefix": dialect["context"] + dialect["signature"], "hidden_tests": dialect["test"]}
    challenge = {"task_id": "t", "kind": "script", "languages": {language: variant}}
    write_lines(bench.suite, [challenge])
    shapes = replies(language, **dialect).items()
    bench.score(*bench.samples({"task_id": "t", "reply": r, "shape": s} for s, r in shapes))
    failed = {line["shape"]: line for line in bench.lines() if not line["passed"]}
    assert failed.pop("wrong")["verdict"] != "COMPILE_ERROR"
    assert not failed, json.dumps(failed, indent=1)


# Why each of these does not compile or load. None is the fault of extraction or assembly.
UNSOUND = {
    "js": {
        51: "the task's own test has a line break in a string",
        160: "the answer evaluates Python's // as JavaScript",
    },
    "java": {
        23: "Pair with one type argument",
        104: "a method inside a method",
        149: "a List assigned to an ArrayList",
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("name", UNSOUND)
def test_real_replies_compile_and_load(bench, datasets, name):
    bench.suite = datasets / "multipl-e" / f"humaneval-{name}.jsonl"
    tasks = json_lines(bench.suite.read_text())
    records = ({"task_id": task["name"], "reply": task["gpt_solution"]} for task in tasks)
    assert bench.score(*bench.samples(records))["pass_at_k"]["1"] > 0.8
    broken = {
        int(line["task_id"].split("_")[1])
        for line in bench.lines()
        if line["verdict"] == "COMPILE_ERROR"
        or re.search("SyntaxError|ReferenceError|NoClassDef|NoSuchMethod", line["message"])
    }
    assert broken <= UNSOUND[name].keys()
