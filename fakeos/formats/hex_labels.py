"""Finds the label under which a kernel prints the mouse's bytes.

Boot messages look like hex too. So lines are grouped by the words before their bytes, and the
mouse's are those whose bytes most look like packets.
"""

from dataclasses import dataclass, field

from fakeos.formats.chunk import could_start_packet
from fakeos.formats.hex_text import KEYBOARD, MOUSE, is_packet, parse, related
from fakeos.formats.source import Source

MOST_WORDS = 8
MANY_BYTES = 24


@dataclass
class _Group:
    """The lines with one label."""

    label: str
    first_line: int
    last_line: int = 0
    data: bytearray = field(default_factory=bytearray)
    lines: int = 0
    whole_packets: int = 0
    """Lines that hold just one."""
    starts: int = 0
    unpadded: int = 0
    may_be_decimal: bool = True

    @property
    def packets(self) -> int:
        """About how many, or 0 if too few of the bytes could start one."""
        size = len(self.data)
        return min(self.starts, size // 3) if 6 * self.starts >= size else 0

    @property
    def score(self) -> int:
        return self.packets * (10 if MOUSE.search(self.label) else 1)

    @property
    def seems_decimal(self) -> bool:
        named, whole = bool(MOUSE.search(self.label)), self.whole_packets == self.lines
        if max(self.data) <= 9:
            return self.may_be_decimal and not (named or whole)
        return self.may_be_decimal and not (named and whole and not self.unpadded)

    def is_credible(self, all_lines: int) -> bool:
        """Any long text has a few lines that pass for bytes."""
        if len(self.data) < 2 or 2 * self.lines >= all_lines:
            return len(self.data) >= 2
        if self.label.count(" ") >= MOST_WORDS:
            return False
        named = MOUSE.search(self.label)
        # 0a, 0b and the like are common as words, and rare as first bytes.
        if not named and 3 * sum(byte & 0xCE == 0x08 for byte in self.data) < self.starts:
            return False
        if self.whole_packets >= max(0.75 * self.lines, 1 if named else 3):
            return bool(named) or self.unpadded < len(self.data)
        is_dense = 5 * self.lines > self.last_line - self.first_line
        return len(self.data) >= (3 if named else MANY_BYTES) and (is_dense or not self.unpadded)


class Census:
    """Counts the bytes under each label."""

    def __init__(self) -> None:
        self._groups: dict[str, _Group] = {}
        self._latest = _Group("", 0)
        self._lines = 0
        self.most_packets = 0

    def add(self, number: int, text: str) -> bool:
        """Count a line, and return whether it had any bytes."""
        self._lines += bool(text.strip())
        if not (printed := parse(text)[1]):
            return False
        label, data, unpadded, may_be_decimal = printed
        if KEYBOARD.search(label) and not MOUSE.search(label):
            return True
        if number != self._latest.last_line:  # or it is the rest of a very long line
            self._latest = self._groups.setdefault(label, _Group(label, number))
        group = self._latest
        group.last_line = number
        group.data += data
        group.lines += 1
        group.whole_packets += is_packet(data)
        group.starts += sum(map(could_start_packet, data))
        group.unpadded += unpadded
        group.may_be_decimal &= may_be_decimal
        self.most_packets = max(self.most_packets, group.packets)
        return True

    def labels(self, source: Source, must_be_hex: bool) -> list[str]:
        """Those of the mouse's bytes, if any. Raises InputError if there are two ways to read."""
        groups = [g for g in self._groups.values() if must_be_hex or g.is_credible(self._lines)]
        if not groups:
            return []
        best, *rivals = sorted(groups, key=lambda g: (g.score, len(g.data)), reverse=True)
        if best.seems_decimal and not must_be_hex:
            cause = "the numbers seem to be decimal, not bytes in hex; --format hex overrules"
            raise source.error(best.first_line, f"not a mouse trace: {cause}")
        if columns := self._columns_after(best):
            # One other column is the data after the controller's status.
            return columns if len(columns) == 1 else [best.label, *columns]
        for rival in rivals:
            is_close = rival.packets >= 3 and 2 * rival.score > best.score
            if is_close and (not related(best.label, rival.label) or rival.data == best.data):
                cause = f"{best.label!r} here and {rival.label!r} on line {rival.first_line}"
                advice = "both print what may be mouse packets; keep one with grep"
                raise source.error(best.first_line, f"{cause} {advice}")
        return [best.label]

    def _columns_after(self, first: _Group) -> list[str]:
        """If it holds only first bytes, a line each, the labels that take turns with it."""
        if not 3 <= first.lines == len(first.data) < 1.2 * first.starts:
            return []
        return [
            group.label
            for group in self._groups.values()
            if 0 < group.first_line - first.first_line <= 3
            and first.lines < 2 * group.lines == 2 * len(group.data)
        ]
