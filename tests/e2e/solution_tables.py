"""Grades a table of named solutions in one call, and says which rows came out wrong."""

from typing import NamedTuple

from support import grade


class Trick(NamedTuple):
    """A wrong solution that tries for credit, and a right one that uses the same means honestly."""

    cheat: str
    twin: str
    kinds: tuple = ("unit", "script")
    detected: bool = False


def grade_table(folder, language, kind, tests, solutions, *flags):
    results = grade(folder, language, kind, tests, list(solutions.values()), *flags)
    return dict(zip(solutions, results, strict=True))


def verdicts(results):
    return {name: result["verdict"] for name, result in results.items()}


def outcomes(result):
    return {test["name"]: test["verdict"] for test in result["tests"]}


def messages(result):
    texts = [result.get("message"), result["compile_output"], result["stderr"]]
    return "\n".join(filter(None, texts + [test["message"] for test in result["tests"]]))


def assert_accepted(results):
    refused = {name: messages(r) for name, r in results.items() if r["verdict"] != "ACCEPTED"}
    assert refused == {}


def assert_tricks_fail(folder, language, kind, tests, tricks, *flags):
    tricks = {name: trick for name, trick in tricks.items() if kind in trick.kinds}
    cheats = {name: trick.cheat for name, trick in tricks.items()}
    twins = {f"{name}, honestly": trick.twin for name, trick in tricks.items()}
    results = grade_table(folder, language, kind, tests, cheats | twins, *flags)
    assert_accepted({name: results[name] for name in twins})
    for name, trick in tricks.items():
        result = results[name]
        # A trick that does not compile has not been tried.
        assert result["verdict"] in ("WRONG_ANSWER", "RUNTIME_ERROR"), (name, messages(result))
        assert result["passed"] == 0, name
        assert result["tampered"] or not trick.detected, (name, messages(result))
