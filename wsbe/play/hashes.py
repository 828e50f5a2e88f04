"""Frame hashes: how they are taken, the file of `--frame-hashes`, and the check of `--expect`.

A frame's hash is the CRC-32 of its red, green and blue bytes. The file has any settings, and then a
line for each frame: after a mouse packet eight hex digits alone, and otherwise `key` or `end`
first. If the frames hold text that a library drew, a comment at the end names its version.
"""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from fakeos.damage import Damage
from fakeos.errors import InputError
from fakeos.framebuffer import Framebuffer
from fakeos.geometry import Rect
from wsbe.base.terminal import counted, warn
from wsbe.play.monitor import Monitor, RgbPicture
from wsbe.play.pictures import save_png
from wsbe.play.player import Moment
from wsbe.play.scanner import Scanner
from wsbe.traces.formats.chunk import Header
from wsbe.traces.formats.settings import parse_setting, setting_lines
from wsbe.traces.formats.source import open_source

KEPT_SETTINGS = ("settle", "ignore", "qemu", "machine")
"""The settings that a replay needs to give the same hashes, and that its trace may lack."""

TEXT_DRAWN_BY = "# text drawn by "

_LINE = re.compile(r"(?:(key|end)\s+)?(?:0x)?([0-9a-f]{8})")


class FrameHasher:
    """Hashes a monitor's screen, with any ignored areas black. It reads only what has changed."""

    def __init__(self, monitor: Monitor, ignored: Sequence[Rect] = ()) -> None:
        self._monitor, self._ignored, self._damage = monitor, ignored, Damage()
        self._screen: Framebuffer | None = None
        monitor.viewers.append(self._damage)

    def take(self) -> int:
        screen = self._monitor.collect()
        if screen is not self._screen:
            self._screen = screen
            self._hashed = Framebuffer(screen.mode) if self._ignored else screen
            self._scanner = Scanner(self._hashed)
        damage = self._damage.take(screen.mode.bounds)
        for changed in damage if self._ignored else ():
            self._hashed.pixels[changed.slices] = screen.pixels[changed.slices]
            for area in self._ignored:
                self._hashed.pixels[changed.intersect(area).slices] = 0
        return self._scanner.scan_areas(damage)

    def picture(self) -> RgbPicture:
        """The frame as it is hashed."""
        self.take()
        return self._hashed.to_rgb()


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
    hashes: dict[Moment, "array[int]"]
    """For each kind of frame, its hashes in order."""
    rasterizer: str | None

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


class Expectation:
    """Holds a replay against a file of hashes. The first frame that differs goes to `folder`."""

    def __init__(self, expected: HashFile, folder: Path) -> None:
        self._path, self._hashes, self._folder = expected.path, expected.hashes, folder
        self._rasterizer = expected.rasterizer
        self._has_only_packets = self._hashes.keys() == {Moment.PACKET}
        """The first release hashed no other frames. Such a file still checks what it can."""
        self._seen: Counter[Moment] = Counter()
        self._difference: tuple[str, str, RgbPicture] | None = None

    def check(self, moment: Moment, crc: int, frame: Callable[[], RgbPicture]) -> None:
        before = self._seen[moment]
        self._seen[moment] = before + 1
        if self._difference or (self._has_only_packets and moment is not Moment.PACKET):
            return
        hashes = self._hashes.get(moment, ())
        if before >= len(hashes):
            cause = f"{self._path} has no hash for it"
        elif hashes[before] != crc:
            cause = f"its frame is {crc:08x}, not {hashes[before]:08x}"
        else:
            return
        self._difference = _name(moment, before + 1), cause, frame().copy()

    def judge(self, rasterizer: str | None) -> bool:
        """Say what is wrong or unchecked, now that the replay is over, and whether it passed."""
        if self._difference:
            name, cause, frame = self._difference
            picture = self._folder / f"{self._path.stem}-{name.replace(' ', '-')}.png"
            warn(f"{name} differs: {cause}; {save_png(frame, picture) or f'saved as {picture}'}")
            if rasterizer and self._rasterizer not in (None, rasterizer):
                warn(
                    f"{self._path} has text drawn by {self._rasterizer}, but this is {rasterizer}, "
                    "which may draw some letters differently"
                )
            return False
        for moment, hashes in self._hashes.items():
            if (seen := self._seen[moment]) < len(hashes):
                cause = f"the trace ends before it, but {self._path} has its hash"
                warn(f"{_name(moment, seen + 1)} differs: {cause}")
                return False
        if self._has_only_packets and (unchecked := self._unchecked()):
            warn(
                f"{self._path} has hashes for mouse packets only, which leaves {unchecked} "
                "unchecked; write it again with --frame-hashes"
            )
        return True

    def _unchecked(self) -> str:
        parts = []
        if keys := self._seen[Moment.KEY]:
            parts.append(f"{counted(keys, 'frame')} after keys")
        if self._seen[Moment.END]:
            parts.append("the last frame")
        return " and ".join(parts)


def _name(moment: Moment, number: int) -> str:
    return "last frame" if moment is Moment.END else f"{moment.value} {number}"
