"""The private channel to the runner, as docs/harness.md describes it."""

from __future__ import annotations

import sys
from os import _exit, close, getpid, read, write
from typing import Callable, NoReturn

PARCEL_FD, RECORD_FD = 3, 4
OUT_OF_MEMORY = 137
MOST_MESSAGE_LENGTH = 2000

Parcel = dict[str, bytes]


def send(line: bytes) -> None:
    while line:
        line = line[write(RECORD_FD, line) :]


def read_parcel() -> tuple[Parcel, list[str]]:
    """Returns the fields by name, and the run's arguments."""
    chunks = []
    while chunk := read(PARCEL_FD, 1 << 16):
        chunks.append(chunk)
    close(PARCEL_FD)
    data, fields, arguments, at = b"".join(chunks), {}, [], 0
    while at < len(data):
        start = data.index(b"\n", at) + 1
        size, name = data[at : start - 1].decode().split(" ", 1)
        at = start + int(size)
        if name == "argument":
            arguments.append(data[start:at].decode())
        else:
            fields[name] = data[start:at]
    del fields["end"]
    return fields, arguments


def begin(memo: bytes = b"") -> None:
    send(b"memo\t%s\nbegin\n" % memo if memo else b"begin\n")


def encode(*parts: str) -> bytes:
    escaped = [
        part[:MOST_MESSAGE_LENGTH].replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n")
        for part in parts
    ]
    return "\t".join(escaped).encode(errors="replace")


def flush_output() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        try:
            stream.flush()  # type: ignore[union-attr]
        except BaseException:  # the solution may have closed or replaced it
            continue


def leave(status: int = 0) -> NoReturn:
    flush_output()
    _exit(status)


def only_from_this_process(action: Callable[..., None]) -> Callable[..., None]:
    """A fork of the solution that returns into the tests must not report on them."""
    owner = getpid()

    def guarded(*parts: str) -> None:
        if getpid() != owner:
            _exit(0)
        action(*parts)

    return guarded


def script_reporter(parcel: Parcel) -> Callable[..., None]:
    key, proof = parcel.pop("key"), parcel.pop("proof")

    def report(word: str, *message: str) -> None:
        flush_output()
        send(b"%s\t%s\n" % (proof if word in ("pass", "syntax") else key, encode(word, *message)))
        _exit(0)

    return only_from_this_process(report)


def unit_reporter(parcel: Parcel, sha256: Callable[[bytes], str]) -> Callable[..., None]:
    key, count = parcel.pop("key"), 0

    def report(word: str, *parts: str) -> None:
        nonlocal count
        body = encode(word, *parts)
        tag = sha256(b"%s%d\t%s%s" % (key, count, body, key))[:32]
        count += 1
        if word == "done":
            flush_output()
        send(b"%s\t%s\n" % (tag.encode(), body))
        if word in ("done", "syntax", "tamper"):
            leave()

    return only_from_this_process(report)
