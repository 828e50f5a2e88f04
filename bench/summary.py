"""The short table: a line for each kind of work, over all of its cases, good and bad."""

import re
from collections import Counter

from bench.results import Row, Verdict

KINDS = {
    "Moving the cursor, in C": ("compositor", "cursor move"),
    "Dragging a window of one colour, in C": ("compositor", "drag, solid"),
    "Dragging a window with pixels of its own, in C": ("compositor", "drag, noise"),
    "Dragging a window with widgets and a shadow, in C": ("compositor", "drag, stress"),
    "Raising a window, in C": ("compositor", "raise"),
    "The same work without SIMD, as an OS builds it": ("no_simd", "cursor|drag|raise"),
    "Moving, dragging and raising, from Python": ("python_api", ""),
    "Lines, polygons and circles": ("drawing", "line|polygon|circle"),
    "Text": ("pixels|drawing", "glyph"),
    "10,000 triangles, from Python": ("triangles", ""),
    "Replaying into an OS in QEMU": ("boot", ""),
    "The exported window manager": ("window_manager", ""),
    "A client's whole window": ("clients", "client's swap"),
}
"""Each with patterns for its modules and for the start of its rows' work."""

HEADINGS = ("work", "against", "wsbe's speed", "cases")


def summary_lines(results: dict[str, list[Row]]) -> list[tuple[str, ...]]:
    lines = []
    for kind, (modules, work) in KINDS.items():
        chosen = [rows for module, rows in results.items() if re.fullmatch(modules, module)]
        rows = [row for rows in chosen for row in rows if re.match(work, row.work)]
        if rows:
            others = ", ".join(sorted({row.judged_by.other for row in rows}))
            lines.append((kind, others, _span(rows), tally(rows)))
    return lines


def tally(rows: list[Row]) -> str:
    counts = Counter(row.verdict for row in rows)
    return ", ".join(f"{counts[each]} {each.value}" for each in Verdict if counts[each])


def _span(rows: list[Row]) -> str:
    ratios = [row.judged_by.ratio for row in rows]
    ends = [f"{ratio:.{0 if ratio >= 10 else 1}f}" for ratio in (min(ratios), max(ratios))]
    return " to ".join(dict.fromkeys(ends)) + "×"
