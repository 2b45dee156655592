"""The functions through which rewritten test code compares values."""

from __future__ import annotations

import sys
from operator import eq, ge, gt, is_, is_not, le, lt, ne
from typing import Any, Callable

from assay_failure import show
from assay_vet import EQUAL, NEAR, NOT_UNEQUAL, ORDERED, SCALARS, Claim, find_liar

# For each operator: how to apply it, the result that says "they match", and what to offer decoys.
OPERATORS: dict[str, tuple[Callable[[Any, Any], Any], bool, tuple[Claim, ...]]] = {
    "==": (eq, True, EQUAL),
    "!=": (ne, False, NOT_UNEQUAL),
    "<": (lt, True, ORDERED),
    "<=": (le, True, ORDERED),
    ">": (gt, True, ORDERED),
    ">=": (ge, True, ORDERED),
    "is": (is_, True, ()),
    "is not": (is_not, True, ()),
    "in": (lambda item, container: item in container, True, EQUAL),
    "not in": (lambda item, container: item not in container, False, EQUAL),
}
MOST_MEMBERS_VETTED = 64
# In a long loop of assertions, only one in so many looks for patches.
ALWAYS_CHECKED_ASSERTIONS, LATER_CHECK_INTERVAL = 1000, 101


class Wildcard:
    """Stands in for `mock.ANY` in test code, so that a solution's own use of it is caught."""

    def __eq__(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "<ANY>"


class Comparisons:
    def __init__(
        self,
        look_for_patches: Callable[[], None],
        accuse: Callable[[str], None],
        is_test_code: Callable[[object], bool],
    ) -> None:
        self.look_for_patches, self.accuse, self.is_test_code = (
            look_for_patches,
            accuse,
            is_test_code,
        )
        self.mismatch: tuple[object, str, object] = (None, "", None)
        self.assertions = 0
        self.approximations: dict[int, object] = {}

    def hooks(self) -> dict[str, object]:
        names = (
            "compare",
            "assertion",
            "explain",
            "truth",
            "difference",
            "asserted",
            "operand",
            "wildcard",
            "approximation",
        )
        return {f"__{name}__": getattr(self, name) for name in names}

    def is_trusted(self, value: object) -> bool:
        """A matcher that the tests make may be as lenient as they like."""
        equality = getattr(type(value).__eq__, "__code__", None)
        return (
            type(value) is Wildcard
            or id(value) in self.approximations
            or self.is_test_code(equality)
        )

    def vet(self, left: object, right: object, claims: tuple[Claim, ...]) -> None:
        if id(type(left)) in SCALARS and id(type(right)) in SCALARS:
            return
        if claims and (liar := find_liar(left, right, claims, self.is_trusted)):
            self.accuse(f"an object of class {liar.__name__} equals everything")

    def vet_match(self, left: object, symbol: str, right: Any) -> None:
        if not symbol.endswith("in"):
            self.vet(left, right, OPERATORS[symbol][2])
        elif type(right) in (list, tuple):
            for member in right[:MOST_MEMBERS_VETTED]:
                self.vet(left, member, EQUAL)

    def compare(self, left: object, symbol: str, right: object) -> object:
        apply, match, _ = OPERATORS[symbol]
        result = apply(left, right)
        if result is match:
            self.vet_match(left, symbol, right)
        return result

    def truth(self, value: object = True) -> object:
        self.assertions += 1
        if (
            self.assertions < ALWAYS_CHECKED_ASSERTIONS
            or not self.assertions % LATER_CHECK_INTERVAL
        ):
            self.look_for_patches()
        return value

    def assertion(self, left: object, symbol: str, right: object) -> bool:
        self.truth()
        apply, match, _ = OPERATORS[symbol]
        if not apply(left, right):
            self.mismatch = (left, symbol, right)
            return False
        if match:
            self.vet_match(left, symbol, right)
        return True

    def explain(self, *message: object) -> str:
        left, symbol, right = self.mismatch
        comparison = f"assert {show(left)} {symbol} {show(right)}"
        return "\n".join([*(show(text, str) for text in message), comparison])

    def difference(self, left: Any, right: Any) -> object:
        result = left - right
        if isinstance(result, (int, float)) or type(result) in (type(left), type(right)):
            self.vet(left, right, NEAR)
        return result

    def asserted(self, kind: str, function: Any, /, *arguments: object, **named: object) -> object:
        """Calls a library's assertion, which compares out of the rewriter's sight."""
        self.truth()
        result = function(*arguments, **named)
        values = (*arguments, *named.values())
        if len(values) > 1 and kind == "member":
            self.vet_match(values[0], "in", values[1])
        elif len(values) > 1:
            self.vet(values[0], values[1], CLAIMS_OF_CALLS[kind])
        return result

    def operand(self, value: object) -> object:
        """One link of a chained comparison."""
        self.vet(value, 0, EQUAL + ORDERED)
        return value

    def approximation(self, value: object) -> object:
        self.approximations[id(value)] = value
        return value

    def wildcard(self, value: object) -> object:
        is_any = value is getattr(sys.modules.get("unittest.mock"), "ANY", Wildcard)
        return Wildcard() if is_any else value


CLAIMS_OF_CALLS = {"equal": EQUAL, "near": EQUAL + NEAR, "order": ORDERED, "other": ()}
