"""Notices when a function, class or module that the tests rely on has been changed."""

from __future__ import annotations

import builtins
from operator import attrgetter, getitem, is_
from types import FunctionType, ModuleType
from typing import Any, Container, Iterable, Iterator, Mapping

BUILTIN_NAMES = frozenset(name for name in vars(builtins) if not name.startswith("_"))
CODE_KINDS = (
    FunctionType,
    type,
    ModuleType,
    classmethod,
    staticmethod,
    property,
    type(len),
    type(object.__eq__),
)
# The interpreter adds these to a class when it first needs them.
LAZY_NAMES = frozenset(
    {"__slotnames__", "__annotations__", "__annotations_cache__", "__annotate_func__"}
)
# pytest leaves notes to itself on its classes.
NOTE_PREFIX = "_pytest_"
code_of, defaults_of = attrgetter("__code__"), attrgetter("__defaults__")


def label_of(owner: object) -> str:
    return owner.__name__ if isinstance(owner, (type, ModuleType)) else type(owner).__name__


def hides_something(owner: object, name: str) -> bool:
    if isinstance(owner, type):
        return any(isinstance(vars(base).get(name), CODE_KINDS) for base in owner.__mro__[1:])
    return name in BUILTIN_NAMES


class Watch:
    """Keeps parallel lists, so that a check that finds nothing runs no Python code."""

    def __init__(self) -> None:
        self.labels: list[str] = []
        self.holders: list[Mapping[str, Any]] = []
        self.names: list[str] = []
        self.values: list[object] = []
        self.functions: list[FunctionType] = []
        self.codes: list[object] = []
        self.defaults: list[object] = []
        self.owners: dict[int, tuple[Any, frozenset[str], bool]] = {}
        self.namespaces: list[Mapping[str, Any]] = []
        self.sizes: list[int] = []

    def add_names(self, label: str, holder: Mapping[str, Any], names: Iterable[str]) -> None:
        for name in names:
            value = holder[name]
            self.labels.append(label)
            self.holders.append(holder)
            self.names.append(name)
            self.values.append(value)
            if type(value) in (classmethod, staticmethod):
                value = value.__func__
            if type(value) is FunctionType:
                self.functions.append(value)
                self.codes.append(value.__code__)
                self.defaults.append(value.__defaults__)

    def add_code(self, owner: Any, but: Container[str] = ()) -> None:
        """Watches an owner's code, and for new names that would hide outer ones."""
        items = vars(owner).items()
        self.add(
            owner,
            [n for n, value in items if isinstance(value, CODE_KINDS) and n not in but],
            False,
        )

    def add_frozen(self, owner: Any) -> None:
        """Watches an owner's data too, and for any new name."""
        self.add(owner, list(vars(owner)), True)

    def add(self, owner: Any, names: list[str], frozen: bool) -> None:
        if id(owner) in self.owners:
            return
        namespace = vars(owner)
        self.add_names(label_of(owner), namespace, names)
        self.owners[id(owner)] = (owner, LAZY_NAMES.union(namespace), frozen)
        self.namespaces.append(namespace)
        self.sizes.append(len(namespace))

    def add_with_classes(self, module: ModuleType, frozen: bool) -> None:
        self.add_code(module)
        for value in list(vars(module).values()):
            if isinstance(value, type) and value.__module__ == module.__name__:
                (self.add_frozen if frozen else self.add_code)(value)

    def change(self, excused: Container[str]) -> str | None:
        """The name of something that is no longer what it was."""
        try:
            if (
                all(map(is_, map(getitem, self.holders, self.names), self.values))
                and all(map(is_, map(code_of, self.functions), self.codes))
                and all(map(is_, map(defaults_of, self.functions), self.defaults))
                and list(map(len, self.namespaces)) == self.sizes
            ):
                return None
        except KeyError:
            pass
        return next(
            (f"{label}.{name}" for label, name in self.changes() if name not in excused), None
        )

    def changes(self) -> Iterator[tuple[str, str]]:
        for label, holder, name, value in zip(self.labels, self.holders, self.names, self.values):
            if name not in holder or holder[name] is not value:
                yield label, name
        for function, code, defaults in zip(self.functions, self.codes, self.defaults):
            if function.__code__ is not code or function.__defaults__ is not defaults:
                yield function.__module__, function.__name__
        for (owner, known, frozen), namespace in zip(self.owners.values(), self.namespaces):
            for name in set(namespace) - known:
                if (frozen and not name.startswith(NOTE_PREFIX)) or hides_something(owner, name):
                    yield label_of(owner), name
        self.sizes = list(map(len, self.namespaces))
