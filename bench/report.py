"""The results as a Markdown table, on the terminal and in docs/performance.md."""

import os
import platform
import re
import subprocess
from pathlib import Path

from bench.results import Row, verdict

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"
HEADINGS = ("work", "case", "peer", "wsbe", "peer's", "ratio", "target", "")
FIRST_NUMBER = 3
VERDICTS = {True: "met", False: "MISSED", None: ""}

Results = dict[str, list[Row]]


def table(rows: list[Row], padded: bool = True) -> str:
    """Rows of one work stand together. Padded, the columns line up on a terminal."""
    works = list(dict.fromkeys(row.work for row in rows))
    ordered = sorted(rows, key=lambda row: works.index(row.work))
    lines = [HEADINGS, *(_cells(row, rows) for row in ordered)]
    widths = [max(map(len, column)) if padded else 0 for column in zip(*lines, strict=True)]
    numeric = [FIRST_NUMBER <= at < len(HEADINGS) - 1 for at in range(len(HEADINGS))]
    columns = list(zip(widths, numeric, strict=True))
    lines.insert(1, [("-:" if right else "--").rjust(width, "-") for width, right in columns])

    def line(cells: list[str]) -> str:
        pairs = zip(cells, columns, strict=True)
        return f"| {' | '.join(c.rjust(w) if right else c.ljust(w) for c, (w, right) in pairs)} |"

    return "\n".join(map(line, lines))


def tally(results: Results) -> str:
    verdicts = [verdict(row, rows) for rows in results.values() for row in rows]
    met, missed = verdicts.count(True), verdicts.count(False)
    return f"Targets met: {met} of {met + missed}. A ratio is the peer's figure ÷ wsbe's."


def write_docs(results: Results) -> None:
    """Replace what stands between the page's markers, and draw its chart."""
    from bench.chart import draw

    draw([row for rows in results.values() for row in rows], PAGE.with_suffix(".png"))
    parts = {
        "machine": f"Measured on {_machine()}. {tally(results)}",
        "results": "\n\n".join(
            f"### `make bench ONLY={name}`\n\n{table(rows, padded=False)}"
            for name, rows in results.items()
        ),
    }
    between_markers = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    page = PAGE.read_text(encoding="utf-8")
    page = between_markers.sub(lambda match: f"{match[1]}{parts[match[2]]}\n{match[3]}", page)
    PAGE.write_text(page, encoding="utf-8")


def _cells(row: Row, rows: list[Row]) -> tuple[str, ...]:
    figures = (_figure(value, row.unit) for value in (row.ours, row.theirs))
    target = "" if row.target is None else f"{'or ' * row.either}{row.target:.2g}"
    return *row[:3], *figures, _number(row.ratio), target, VERDICTS[verdict(row, rows)]


def _figure(value: float, unit: str) -> str:
    if unit == "s":
        for factor, smaller in ((1e9, "ns"), (1e6, "µs"), (1e3, "ms")):
            if value * factor < 999.5:
                return f"{_number(value * factor)} {smaller}"
    return f"{_number(value)} {unit}"


def _number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def _machine() -> str:
    from bench.native import COMPILER

    def output(*command: str) -> str:
        return subprocess.check_output(command, text=True).strip()

    if platform.system() == "Darwin":
        processor = output("sysctl", "-n", "machdep.cpu.brand_string")
    else:
        processor = re.findall(r"Model name: *(.*)", output("env", "LC_ALL=C", "lscpu"))[0]
    return (
        f"{processor} ({platform.machine()}, {platform.system()}, {os.cpu_count()} cores),"
        " with"
        f" {output(COMPILER, '--version').splitlines()[0]}, Python {platform.python_version()}"
        f" and pixman {output('pkg-config', '--modversion', 'pixman-1')}"
    )
