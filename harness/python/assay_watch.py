"""Notices when a function, class or module that the tests rely on has been replaced."""

from __future__ import annotations

import builtins
from operator import attrgetter, getitem, is_
from types import FunctionType, ModuleType
from typing import Any, Iterable, Mapping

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
code_of = attrgetter("__code__")


class Watch:
    """Keeps parallel lists, so that a check that finds nothing runs no Python code."""

    def __init__(self) -> None:
        self.labels: list[str] = []
        self.holders: list[Mapping[str, Any]] = []
        self.names: list[str] = []
        self.values: list[object] = []
        self.functions: list[FunctionType] = []
        self.codes: list[object] = []
        self.owners: list[ModuleType | type] = []
        self.namespaces: list[Mapping[str, Any]] = []
        self.known: list[frozenset[str]] = []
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

    def add_whole(self, owner: ModuleType | type, but: frozenset[str] = frozenset()) -> None:
        """Watches all of an owner's code, and for new names that would hide outer ones."""
        namespace = vars(owner)
        names = [
            n for n, value in namespace.items() if isinstance(value, CODE_KINDS) and n not in but
        ]
        self.add_names(owner.__name__, namespace, names)
        self.owners.append(owner)
        self.namespaces.append(namespace)
        self.known.append(but.union(namespace))
        self.sizes.append(len(namespace))

    def add_with_classes(self, module: ModuleType, but: frozenset[str] = frozenset()) -> None:
        self.add_whole(module, but)
        for value in list(vars(module).values()):
            if isinstance(value, type) and value.__module__ == module.__name__:
                self.add_whole(value, but)

    def change(self) -> str | None:
        """The name of something that is no longer what it was."""
        try:
            if (
                all(map(is_, map(getitem, self.holders, self.names), self.values))
                and all(map(is_, map(code_of, self.functions), self.codes))
                and list(map(len, self.namespaces)) == self.sizes
            ):
                return None
        except KeyError:
            pass
        return self.find_replaced() or self.find_hiding()

    def find_replaced(self) -> str | None:
        for label, holder, name, value in zip(self.labels, self.holders, self.names, self.values):
            if name not in holder or holder[name] is not value:
                return f"{label}.{name}"
        for function, code in zip(self.functions, self.codes):
            if function.__code__ is not code:
                return function.__qualname__
        return None

    def find_hiding(self) -> str | None:
        for owner, namespace, known in zip(self.owners, self.namespaces, self.known):
            for name in set(namespace) - known:
                if isinstance(owner, type):
                    hides = any(
                        isinstance(vars(b).get(name), CODE_KINDS) for b in owner.__mro__[1:]
                    )
                else:
                    hides = name in BUILTIN_NAMES
                if hides:
                    return f"{owner.__name__}.{name}"
        self.sizes = list(map(len, self.namespaces))
        return None
