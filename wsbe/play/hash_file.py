"""A file of frame hashes: any settings, and then a line for each frame.

The frame after a mouse packet is eight hex digits alone. Other frames have `key` or `end` first.
If the frames hold text that a library drew, a comment at the end names the library's version.
"""

import re
from array import array
from dataclasses import dataclass, field
from pathlib import Path

from fakeos.errors import InputError
from wsbe.play.player import Moment
from wsbe.traces.formats.chunk import Header
from wsbe.traces.formats.settings import parse_setting, setting_lines
from wsbe.traces.formats.source import open_source

KEPT_SETTINGS = ("settle", "ignore", "qemu", "machine")
"""Those that a replay needs to give the same hashes, and that its trace may lack."""

TEXT_DRAWN_BY = "# text drawn by "

_LINE = re.compile(r"(?:(key|end)\s+)?(?:0x)?([0-9a-f]{8})")


def format_settings(header: Header) -> bytes:
    lines = setting_lines(header)
    return "".join(lines.get(name, "") for name in KEPT_SETTINGS).encode()


def format_hash(moment: Moment, crc: int) -> bytes:
    return b"%08x\n" % crc if moment is Moment.PACKET else f"{moment.value} {crc:08x}\n".encode()


def format_rasterizer(rasterizer: str | None) -> bytes:
    return f"{TEXT_DRAWN_BY}{rasterizer}\n".encode() if rasterizer else b""


@dataclass
class HashFile:
    path: Path
    header: Header
    hashes: dict[Moment, "array[int]"] = field(default_factory=dict)
    """Those of each kind of frame that it has, in order."""
    rasterizer: str | None = None

    @classmethod
    def read(cls, path: Path) -> "HashFile":
        settings: dict[str, object] = {}
        hashes: dict[Moment, array[int]] = {}
        rasterizer = None
        with open_source(path) as source:
            for number, text in source.lines():
                line = text.partition("#")[0].strip().lower()
                name, _, rest = line.partition(" ")
                if match := _LINE.fullmatch(line):
                    moment = Moment(match[1]) if match[1] else Moment.PACKET
                    hashes.setdefault(moment, array("I")).append(int(match[2], 16))
                elif name in KEPT_SETTINGS:
                    try:
                        settings[name] = parse_setting(name, rest)
                    except InputError as error:
                        raise source.error(number, str(error)) from None
                elif text.startswith(TEXT_DRAWN_BY):
                    rasterizer = text.removeprefix(TEXT_DRAWN_BY).strip()
                elif line:
                    cause = f"expected a frame's hash of 8 hex digits, not {line[:20]!r}"
                    raise source.error(number, cause)
            if not hashes:
                cause = "it holds no hash, so it would check nothing; write it with --frame-hashes"
                raise source.error(0, cause)
        return cls(path, Header(**settings), hashes, rasterizer)  # type: ignore[arg-type]
