"""Splits a line into its numbers and the text around them. Lines of one shape form a table."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

MOUSE = re.compile(r"mouse|mice|aux|irq.?12|packet|pkt|psm")
KEYBOARD = re.compile(r"kbd|key|scan|irq.?1\b")
CLICK = re.compile(r"left|right|mid|click|press|[lrm]mb")
_ACTION = re.compile(r"click|button|press|release|move|drag|scroll|wheel")

Texts = tuple[str, ...]
"""The text before each number of a line, and after the last."""

_NUMBER = re.compile(
    r"""(?=[-+$\\0-9a-flt]) (?<!\w(?!\\)) (  # Most places in a line fail one of these at once.
        \\x[0-9a-f]{2}
      | (?<![\w-]) [l-][rm-][rm-] (?![\w-])  # A letter for each button that is held.
      | (?<!\\) (?<!\w\.)
        # A field's name, an IRQ and a port belong to the label.
        (?! (?:[a-f]|b[0-4])(?:=|:\ ) | (?<=irq[ =])12?\b\W+\w
          | (?: (?<=inb[ (]) | (?<=port[ =]) | (?<=\bin\ ) ) (?:0x)?0*6[04]\b\W+\w )
        (?: [-+]?(?:0x|\$)?[0-9a-f]++(?:\.\d++)*+h? | true | false )
        (?=\b|(?<=\d)(?:[mun]?s|px)\b)  # Only a digit takes a unit: `es` is no number.
    )""",
    re.VERBOSE,
)
_SEPARATOR = re.compile(r"\s*(?:[,;|/]|\]\s*\[)?\s*|[:-]")
_PYTHON_BYTES = re.compile(r"""\bb(['"])((?:\\x[0-9a-f]{2}|\\[tnr\\'"]|(?!\1|\\)[ -~])*+)\1""")
_LAST_WORD = re.compile(r"([a-z]\w*(?:[ \[]\d\b)?)[^\w,;|]*$")


class Row(NamedTuple):
    """One line of a log. Its `cells` are its numbers, as they are printed."""

    line: int
    texts: Texts
    cells: list[str]


def split(text: str) -> tuple[Texts, list[str]]:
    """Split a line into its texts and its numbers. Any word of hex digits counts as a number."""
    parts = _NUMBER.split(unquoted(text).lower())
    texts, cells = tuple(parts[::2]), parts[1::2]
    return _as_one_list(texts) if len(cells) > 5 else texts, cells


def _as_one_list(texts: Texts) -> Texts:
    """A kernel that prints no line ends repeats its label all along one line."""
    labels = [text for text in texts[1:-1] if not is_separator(text)]
    if len(labels) < 5 or len(set(labels)) > 1 or not re.search("[a-z]", labels[0]):
        return texts
    return labels[0].lstrip(" ,;|"), *[" "] * (len(texts) - 2), "\n"


def unquoted(text: str) -> str:
    """Write out Python's `b'..'` in a line as pairs of hex digits."""
    return _PYTHON_BYTES.sub(_as_hex, text) if "b'" in text or 'b"' in text else text


def _as_hex(literal: re.Match[str]) -> str:
    return literal[2].encode().decode("unicode_escape").encode("latin-1").hex(" ")


def is_separator(text: str) -> bool:
    """Say whether the numbers on both sides of this text are items of one list."""
    return _SEPARATOR.fullmatch(text) is not None


@lru_cache(1024)
def shape_of(texts: Texts) -> Texts:
    """Take out of the texts what varies in one print statement: padding, and a list's length."""
    inner = [text for text in texts[1:-1] if not is_separator(text)]
    return tuple(" ".join(text.split()) for text in (texts[0], *inner, texts[-1].rstrip(", \t\n")))


def common_ending(texts: Collection[str]) -> str:
    """Return the whole words and signs with which all of the texts end."""
    ending = min(texts, key=len)
    while not all(text.endswith(ending) for text in texts):
        ending = re.sub(r"^(?:\w+|\W)", "", ending)
    return ending


@lru_cache(1024)
def is_keyboard(texts: Texts) -> bool:
    words = " ".join(texts)
    return bool(KEYBOARD.search(words)) and not MOUSE.search(words)


def words_of(texts: Texts) -> list[str]:
    return re.findall(r"[a-z]\w*", " ".join(texts))


def are_related(ours: Texts, theirs: Texts) -> bool:
    """Say whether two lines' words suggest that they are about the same device."""
    mine, other = words_of(ours), words_of(theirs)
    if not mine or not other:
        return not mine and (not other or not theirs[0].strip())
    joined = " ".join(other)
    if MOUSE.search(" ".join(mine)):
        return bool(MOUSE.search(joined) or _ACTION.search(joined)) or mine[0] == other[0]
    return mine[0] in other or mine[-1] in other or bool(_ACTION.search(joined))


def padded_width(rows: Sequence[Row]) -> int:
    """Return the width to which zeros pad the number that ends each row, or 0 if there is none."""
    ends = {row.cells[-1] if row.cells and not row.texts[-1].strip() else "" for row in rows}
    is_padded = any(re.match(r"0x0\w|0[0-9a-f]", end) for end in ends)
    widths = set(map(len, ends))
    return widths.pop() if is_padded and len(widths) == 1 else 0


class Table:
    """The rows that have their numbers in the same places, as those of one print statement do."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.shapes = {shape_of(row.texts) for row in rows}
        self.width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
        self.full_rows = [row for row in rows if len(row.cells) == self.width]
        """The rows with the usual count of numbers. The columns are made of these."""
        self.texts = self.full_rows[0].texts
        self.names_mouse = bool(MOUSE.search(" ".join(self.texts)))

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip(*(row.cells for row in self.full_rows), strict=True))

    def label(self, column: int) -> str:
        """Return the text that all rows have just before a column."""
        return common_ending({row.texts[column].strip() for row in self.full_rows})

    def cells(self, columns: Iterable[int]) -> set[str]:
        """Return the different numbers in these columns."""
        return {cell for column in columns for cell in self.columns[column]}

    def is_constant(self, column: int) -> bool:
        return len(set(self.columns[column])) == 1

    @cached_property
    def names(self) -> dict[int, str]:
        """The word before each column, or "". A column that is a name, as in `b0=`, is left out."""
        names, before = {}, ""
        for column, cells in enumerate(self.columns):
            before += self.texts[column]
            after = self.texts[column + 1]
            is_name = re.match(r"\]? ?=|\]?: ", after) or (after == ":" and cells[0][0] == "b")
            if is_name and self.is_constant(column) and column + 1 < self.width:
                before += cells[0]
            else:
                word = _LAST_WORD.search(before[-40:])
                names[column], before = word[1] if word else "", ""
        return names

    def list_from(self, column: int) -> range:
        """Return this column and those that follow it with only separators between."""
        end = column + 1
        while end in self.names and is_separator(self.texts[end]):
            end += 1
        return range(column, end)
