"""Puts an exception into words."""

from __future__ import annotations

from types import CodeType
from typing import Callable

from assay_channel import OUT_OF_MEMORY, leave

MOST_QUOTED_LENGTH = 300


def shorten(text: str) -> str:
    return text if len(text) <= MOST_QUOTED_LENGTH else text[:MOST_QUOTED_LENGTH] + "..."


def show(value: object, convert: Callable[[object], str] = repr) -> str:
    try:
        return shorten(str.__str__(convert(value)))
    except BaseException:
        return f"<{type(value).__name__} that cannot be shown>"


def locate(name: str, number: int | None, sources: dict[str, bytes]) -> str:
    lines = sources.get(name, b"").splitlines()
    line = lines[number - 1] if number and number <= len(lines) else b""
    return f"{name}:{number}: {shorten(line.decode(errors='replace').strip())}"


def compile_source(source: bytes, name: str) -> CodeType | str:
    """The code, or why there is none."""
    try:
        return compile(source, name, "exec", dont_inherit=True)
    except SyntaxError as error:
        place = locate(name, error.lineno or 1, {name: source})
        return f"{type(error).__name__}: {error.msg}\n{place}"
    except (ValueError, RecursionError, MemoryError, OverflowError) as error:
        return f"{type(error).__name__}: {error}"


def describe(error: BaseException, sources: dict[str, bytes]) -> str:
    """What was raised, and the innermost line in each of the solution's and the tests' files."""
    if isinstance(error, MemoryError):
        leave(OUT_OF_MEMORY)
    places, step = {}, error.__traceback__
    while step:
        if step.tb_frame.f_code.co_filename in sources:
            places[step.tb_frame.f_code.co_filename] = step.tb_lineno
        step = step.tb_next
    text, kind = show(error, str), type(error).__name__
    headline = text if text and kind == "AssertionError" else f"{kind}: {text}" if text else kind
    return "\n".join([headline, *(locate(*place, sources) for place in reversed(places.items()))])
