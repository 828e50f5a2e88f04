"""The short tables: a line for each kind of work, over all of its cases, good and bad."""

import re
from collections import Counter

from bench.harness import Against
from bench.results import Row, Verdict

KINDS = {
    "Moving the cursor, in C": ("compositor", "cursor move"),
    "Dragging a window of one colour, in C": ("compositor", "drag, solid"),
    "Dragging a window with pixels of its own, in C": ("compositor", "drag, noise"),
    "Dragging a window with widgets and a shadow, in C": ("compositor", "drag, stress"),
    "Raising a window, in C": ("compositor", "raise"),
    "The same work without SIMD, as an OS builds it": ("no_simd", "cursor|drag|raise"),
    "Copying pixels without SIMD": ("no_simd", "copy"),
    "Moving, dragging and raising, from Python": ("python_api", ""),
    "Lines, polygons and circles": ("drawing", "line|polygon|circle"),
    "Text": ("pixels|drawing", "glyph"),
    "10,000 triangles, from Python": ("triangles", ""),
    "Replaying into an OS in QEMU": ("boot", "wsbe boot"),
    "The exported window manager": ("window_manager", ""),
    "A client's whole window": ("clients", "client's swap"),
}
"""Each with patterns for its modules and for the start of its rows' work."""

HEADLINE = (
    "Moving the cursor, in C",
    "Dragging a window with widgets and a shadow, in C",
    "Replaying into an OS in QEMU",
)
"""The kinds that the README always shows."""

PLAIN_NAMES = {
    "sleeping": "a script that sleeps after each input",
    "memcpy": "only writing the pixels",
    "memset and memcpy": "only writing the pixels",
}
"""These tables are read without the page on method, which explains the short names."""

HEADINGS = ("work", "against", "wsbe's speed", "cases")


def summary_lines(results: dict[str, list[Row]]) -> list[tuple[str, ...]]:
    return [_line(kind, rows) for kind, rows in _by_kind(results).items()]


def headline(results: dict[str, list[Row]]) -> list[tuple[str, ...]]:
    """The README's lines: `HEADLINE`, and the worst kinds against a peer and against a limit."""
    kinds = _by_kind(results)
    chosen = [kind for kind in HEADLINE if kind in kinds]
    for against in (Against.PEER, Against.LIMIT):
        ratios = [
            (row.judged_by.ratio, kind)
            for kind, rows in kinds.items()
            for row in rows
            if row.judged_by.against is against
        ]
        if ratios:
            chosen.append(min(ratios)[1])
    return [_line(kind, kinds[kind])[:-1] for kind in dict.fromkeys(chosen)]


def tally(rows: list[Row]) -> str:
    counts = Counter(row.verdict for row in rows)
    return ", ".join(f"{counts[each]} {each.value}" for each in Verdict if counts[each])


def _by_kind(results: dict[str, list[Row]]) -> dict[str, list[Row]]:
    kinds = {}
    for kind, (modules, work) in KINDS.items():
        chosen = [rows for module, rows in results.items() if re.fullmatch(modules, module)]
        if rows := [row for rows in chosen for row in rows if re.match(work, row.work)]:
            kinds[kind] = rows
    return kinds


def _line(kind: str, rows: list[Row]) -> tuple[str, ...]:
    names = (row.judged_by.other for row in rows)
    others = ", ".join(sorted({PLAIN_NAMES.get(name, name) for name in names}))
    return kind, others, _span(rows), tally(rows)


def _span(rows: list[Row]) -> str:
    ratios = [row.judged_by.ratio for row in rows]
    ends = [f"{ratio:.{0 if ratio >= 10 else 1}f}" for ratio in (min(ratios), max(ratios))]
    return " to ".join(dict.fromkeys(ends)) + "×"
