"""Accepts any order that obeys the rules: exit status 42 accepts and 43 rejects."""

import sys
from pathlib import Path


def fault(given: list[str], expected: list[str], printed: list[str]) -> str | None:
    if expected == ["cycle"]:
        return None if printed == expected else "the rules have a cycle"
    if sorted(printed) != sorted(expected):
        return "each module must be printed once"
    for first, second in zip(given[2::2], given[3::2], strict=True):
        if printed.index(first) > printed.index(second):
            return f"{first} must come before {second}"
    return None


given, expected, feedback = map(Path, sys.argv[1:4])
printed = sys.stdin.buffer.read().decode(errors="replace")
reason = fault(given.read_text().split(), expected.read_text().split(), printed.split())
if reason:
    (feedback / "judgemessage.txt").write_text(reason)
sys.exit(43 if reason else 42)
