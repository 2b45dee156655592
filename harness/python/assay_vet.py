"""Finds objects that claim to equal everything, by offering them values that differ."""

from __future__ import annotations

from gc import get_referents
from numbers import Number
from typing import Any, Callable, Iterable

SCALARS = frozenset(map(id, (int, float, str, bool, bytes, complex, type(None))))
CONTAINERS = frozenset(map(id, (list, tuple, dict, set, frozenset)))
MOST_PROBES_OF_A_CLASS = 32

# No honest value equals every member of a family, even modulo something or within a tolerance.
NUMBERS = (1_000_003, 1_000_004, -7_654_321)
REALS = (0.318_309, 1.414_213, -27_182.818)
FAMILIES: tuple[tuple[object, ...], ...] = (
    NUMBERS,
    REALS,
    (object(), object()),
    (True, False),
    ("quartz", "Vexing 17"),
    (b"quartz", b"Vexing 17"),
    ([1_000_003], ["quartz", 0.5]),
    ((1_000_003,), ("quartz", 0.5)),
    ({1_000_003}, {"quartz", 0.5}),
    ({"quartz": 1}, {1_000_003: 0.5, 7: None}),
)

Claim = Callable[[Any, Any], object]
EQUALITY: tuple[Claim, ...] = (
    lambda value, other: value == other,
    lambda value, other: (value != other) is False,
)
ORDER: tuple[Claim, ...] = (
    lambda value, other: value <= other and value >= other,
    lambda value, other: value < other and value > other,
)
NEARNESS: tuple[Claim, ...] = (
    lambda value, other: abs(value - other) < 0.5,
    lambda value, other: abs(other - value) < 0.5,
)


def holds_for_all(claim: Claim, value: object, family: Iterable[object]) -> bool:
    try:
        return all(claim(value, other) for other in family)
    except BaseException:
        return False


def lies(value: object, near: bool) -> bool:
    """Subtraction may change an honest object, so it is tried only where the tests would do it."""
    numeric = ORDER + NEARNESS if near or isinstance(value, Number) else ORDER
    trials = ((EQUALITY, FAMILIES), (numeric, (NUMBERS, REALS)))
    return any(
        holds_for_all(c, value, f) for claims, families in trials for c in claims for f in families
    )


def find_liar(root: object, near: bool, is_trusted: Callable[[type], bool]) -> type | None:
    """The class of a lying object that comparing `root` would consult."""
    pending, seen, probes = [root], set(), dict[int, int]()
    while pending:
        value = pending.pop()
        kind = type(value)
        if id(kind) in SCALARS or id(value) in seen:
            continue
        seen.add(id(value))
        if id(kind) not in CONTAINERS:
            if is_trusted(kind):
                continue
            probes[id(kind)] = probes.get(id(kind), 0) + 1
            if probes[id(kind)] <= MOST_PROBES_OF_A_CLASS and lies(value, near):
                return kind
            if kind.__eq__ is object.__eq__:
                continue
        parts = get_referents(value)
        if not SCALARS.issuperset(map(id, map(type, parts))):
            pending += parts
    return None
