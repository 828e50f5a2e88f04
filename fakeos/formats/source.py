"""A trace file or pipe, read once from front to back, as blocks of bytes or as lines."""

import codecs
import io
import json
import os
import re
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fakeos.errors import InputError

BLOCK = 4096
LONGEST_LINE = 4096
"""A longer line comes in pieces, cut between words, which all have its number."""

Line = tuple[int, str]
"""A line's number and its text, without indentation or colours. A whole line ends in a newline."""

_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|[\0\ufeff]")
_NEVER_IN_TEXT = re.compile(r"[\0-\x08\x0b\x0e-\x1a\x1c-\x1f\ufffd]")


class Source:
    """If `live`, more is still being written, and no reader may wait for much of it."""

    def __init__(self, file: io.RawIOBase, name: str, follow: bool = False) -> None:
        self._file = file
        self.name = name
        status = os.fstat(file.fileno())
        self.size = status.st_size if stat.S_ISREG(status.st_mode) else None
        self.live = follow and self.size is None
        self.position = 0
        self.notes: list[str] = []
        """What the user should know about how the file was read."""
        self.head = b""
        while len(self.head) < (3 if self.live else BLOCK) and (block := file.read(BLOCK)):
            self.head += block
        # A serial line that starts with a stray zero is not UTF-16.
        self._encoding = json.detect_encoding(self.head * (6 * self.head.count(0) > len(self.head)))

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}")

    @property
    def is_text(self) -> bool:
        """Whether it starts as text does. A serial log may hold a little line noise."""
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
            *whole, rest = _ESCAPE.sub("", rest + self._decode(newlines, block)).split("\n")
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
def open_source(path: str | Path, follow: bool = False) -> Iterator[Source]:
    """Open a file, or standard input for `-`. With `follow`, a pipe or device counts as live."""
    piped = str(path) == "-"
    with io.FileIO(sys.stdin.fileno() if piped else path, closefd=not piped) as file:
        yield Source(file, "standard input" if piped else str(path), follow)
