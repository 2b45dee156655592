"""Finds objects that claim to equal everything.

Two values that have just compared equal are walked side by side. Wherever one holds an object that
decides its own equality, that object is also offered decoys shaped like the other side.
"""

from __future__ import annotations

from gc import get_referents
from typing import Any, Callable, Iterable

NUMBERS = (1_000_003, 1_000_004, -7_654_321)
REALS = (0.318_309, 1.414_213, -27_182.818)
STRANGERS = (object(), object())
# No honest value equals every member of a family, even modulo something or within a tolerance.
FAMILIES: tuple[tuple[Any, ...], ...] = (
    NUMBERS,
    REALS,
    (True, False),
    (1j, 77 + 3j),
    ("quartz", "Vexing 17"),
    (b"quartz", b"Vexing 17"),
    ([1_000_003], ["quartz", 0.5]),
    ((1_000_003,), ("quartz", 0.5)),
    ({1_000_003}, {"quartz", 0.5}),
    (frozenset({1_000_003}), frozenset({"quartz", 0.5})),
    ({"quartz": 1}, {1_000_003: 0.5, 7: None}),
)
# By the id of a type, since a metaclass can lie too.
DECOYS = {id(type(family[0])): family for family in FAMILIES} | {id(type(None)): STRANGERS}
SCALARS = frozenset(map(id, (int, float, str, bool, bytes, complex, type(None))))
MOST_PROBES = 64

Claim = Callable[[Any, Any], object]
EQUAL: tuple[Claim, ...] = (lambda value, other: value == other,)
NOT_UNEQUAL: tuple[Claim, ...] = (lambda value, other: not value != other,)  # noqa: SIM202
ORDERED: tuple[Claim, ...] = (
    lambda value, other: value <= other and value >= other,
    lambda value, other: value < other and value > other,
)
NEAR: tuple[Claim, ...] = (
    lambda value, other: abs(value - other) < 0.5,
    lambda value, other: abs(other - value) < 0.5,
)


def holds_for_all(claim: Claim, value: object, family: Iterable[object]) -> bool:
    try:
        return all(claim(value, other) for other in family)
    except BaseException:
        return False


def lies(value: object, other: object, claims: tuple[Claim, ...]) -> bool:
    family = DECOYS.get(id(type(other)))
    if not family:
        # Honest classes often say that nothing foreign differs from them, but not that it is equal.
        family = NUMBERS if type(other) is not type(value) else STRANGERS
        claims = tuple(claim for claim in claims if claim not in NOT_UNEQUAL)
    elif family in (NUMBERS, REALS):
        number: Any = other
        family = (number + 3, number - 4, 2 * number + 17 if number > 0 else 2 * number - 17)
    return any(holds_for_all(claim, value, family) for claim in claims)


def is_approximation(value: object) -> bool:
    return type(value).__module__.startswith("_pytest.") and hasattr(value, "expected")


def has_own_equality(value: Any) -> bool:
    return type(value).__eq__ is not vars(object)["__eq__"]


def facing_parts(left: Any, right: Any) -> Iterable[tuple[object, object]]:
    """The pairs that comparing two containers, or two instances of a class, comes down to."""
    if isinstance(left, dict) and isinstance(right, dict):
        lefts, rights = list(dict.values(left)), [dict.get(right, key) for key in dict.keys(left)]  # noqa: SIM118
    elif isinstance(left, (list, tuple)) and isinstance(right, (list, tuple)):
        lefts, rights = get_referents(left), get_referents(right)
    elif type(left) is type(right) and hasattr(left, "__dict__"):
        return [(vars(left), vars(right))] if has_own_equality(left) else []
    elif type(left) is type(right):
        lefts, rights = get_referents(left), get_referents(right)
    else:
        return []
    if SCALARS.issuperset(map(id, map(type, lefts + rights))):
        return []
    return (
        zip(lefts, rights)
        if len(lefts) == len(rights)
        else ((a, b) for a in lefts[:8] for b in rights[:8])
    )


def find_liar(
    left: object, right: object, claims: tuple[Claim, ...], is_trusted: Callable[[object], bool]
) -> type | None:
    pending, seen, probes = [(left, right)], set(), 0
    while pending and probes < MOST_PROBES:
        left, right = pending.pop()
        if left is right or (id(left), id(right)) in seen:
            continue
        seen.add((id(left), id(right)))
        for value, other in ((left, right), (right, left)):
            if id(type(value)) in DECOYS:
                continue
            probes += 1
            if not is_trusted(value) and lies(value, other, claims):
                return type(value)
            if is_approximation(value):
                pending.append((value.expected, other))  # type: ignore[attr-defined]
                claims = EQUAL + NEAR
        pending += facing_parts(left, right)
    return None
