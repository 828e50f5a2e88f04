"""A trace file or pipe, read once from front to back, as blocks of bytes or as lines."""

import codecs
import io
import json
import os
import re
import signal
import stat
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from fakeos.errors import InputError

BLOCK = 4096
RECENT_BLOCKS = 16
LONGEST_LINE = 4096
"""A longer line comes in pieces, cut between words, which all have its number."""

Line = tuple[int, str]
"""A line's number and its text, without indentation or colours. A whole line ends in a newline."""

_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\0\ufeff]")
_NEVER_IN_TEXT = re.compile(r"[\0-\x08\x0b\x0e-\x1a\x1c-\x1f\ufffd]")


class DriverFault(NamedTuple):
    """A driver's fault that a reader sees in the log, and that the bytes alone would not show."""

    fault: str
    line: int
    cause: str
    is_at_end: bool = False
    """True if the fault comes after the last of the mouse's bytes."""


class Source:
    """An open file, with what its readers have to tell the user about it.

    A `live` source is still being written, so no reader may wait for much of it.
    """

    def __init__(self, file: io.RawIOBase, name: str, follow: bool = False) -> None:
        self._file = file
        self.name = name
        status = os.fstat(file.fileno())
        self.size = status.st_size if stat.S_ISREG(status.st_mode) else None
        self.live = follow and self.size is None
        self.position = 0
        self.notes: list[str] = []
        """The warnings about how the file was read."""
        self.conventions: list[str] = []
        """The assumptions that the reader made, for `trace info` to list."""
        self.driver_faults: list[DriverFault] = []
        self.example: Line | None = None
        """The first line of mouse input, if its reader has kept it."""
        self.encode_as = 4
        """The ID under which events become bytes. Only 4 has five buttons and both wheels."""
        self.is_encoded = False
        """True if the bytes are made from events, so that they cannot have a fault."""
        self._noted: set[str] = set()
        self._recent: deque[tuple[int, list[str]]] = deque(maxlen=RECENT_BLOCKS)
        self.head = b""
        while len(self.head) < (3 if self.live else BLOCK) and (block := file.read(BLOCK)):
            self.head += block
        # A serial line that starts with a stray zero is not UTF-16.
        self._encoding = json.detect_encoding(self.head * (6 * self.head.count(0) > len(self.head)))

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}")

    def note(self, line: int, text: str) -> None:
        """Add a note, unless an earlier line has had the same."""
        if text not in self._noted:
            self._noted.add(text)
            self.notes.append(f"line {line}: {text}" if line else text)

    def recent_line(self, number: int) -> Line | None:
        """Return a line that was read a short while ago."""
        for first, texts in self._recent:
            if first <= number < first + len(texts):
                return number, texts[number - first]
        return None

    @property
    def is_text(self) -> bool:
        """Say whether the file starts as text does. A serial log may hold a little line noise."""
        text = self.head.decode(self._encoding, "replace")
        binary, words = len(_NEVER_IN_TEXT.findall(text)), len(re.findall("[ -~\xa0]", text))
        return binary <= len(text) / 10 and words > len(text) / 3

    def blocks(self) -> Iterator[bytes]:
        block = self.head
        while block:
            self.position += len(block)
            yield block
            block = self._file.read(BLOCK)

    def lines(self) -> Iterator[Line]:
        decoder = codecs.getincrementaldecoder(self._encoding)("replace")
        newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
        number, rest = 1, ""
        for block in self.blocks():
            rest += self._decode(newlines, block)
            if any(start in rest for start in "\x1b\0\ufeff"):
                rest = _ESCAPE.sub("", rest)
            *whole, rest = rest.split("\n")
            self._recent.append((number, whole))
            yield from enumerate([text.lstrip() + "\n" for text in whole], number)
            number += len(whole)
            if len(rest) > LONGEST_LINE:
                cut = rest.rfind(" ") + 1 or len(rest) & ~1
                yield number, rest[:cut].lstrip()
                rest = rest[cut:]
        if rest.strip():
            yield number, rest.lstrip() + self._decode(newlines, b"").strip("\ufffd")

    def _decode(self, decoder: io.IncrementalNewlineDecoder, block: bytes) -> str:
        try:
            return decoder.decode(block, final=not block).replace("\N{NO-BREAK SPACE}", " ")
        except UnicodeError as error:
            raise self.error(0, f"not text: {error}") from None


@contextmanager
def open_source(
    path: str | Path, follow: bool = False, interruptible: bool = False
) -> Iterator[Source]:
    """Open a file, or standard input for `-`. With `follow`, a pipe or device counts as live.

    With `interruptible`, the first Ctrl+C ends a pipe or device instead of the program.
    """
    piped = str(path) == "-"
    if piped and sys.stdin is None:
        raise InputError("standard input: it is closed")
    with ExitStack() as stack:
        file = stack.enter_context(io.FileIO(sys.stdin.fileno() if piped else path, "r", not piped))
        if interruptible and not stat.S_ISREG(os.fstat(file.fileno()).st_mode):
            stack.enter_context(_ending_on_interrupt(file.fileno()))
        yield Source(file, "standard input" if piped else str(path), follow)


@contextmanager
def _ending_on_interrupt(descriptor: int) -> Iterator[None]:
    def end(*_: object) -> None:
        # Python repeats a read that a signal has broken, and then finds the end of a file.
        with Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), descriptor)
        signal.signal(signal.SIGINT, before)

    before = signal.signal(signal.SIGINT, end)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
