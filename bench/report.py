"""The results as Markdown tables, on the terminal and in the manual."""

import os
import platform
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from bench import summary
from bench.harness import Against
from bench.results import Row

ROOT = Path(__file__).parent.parent
PAGES = ("README.md", "docs/performance.md", "docs/benchmarks.md")
HEADINGS = ("work", "case", "wsbe", "against", "its figure", "ratio", "limit's ratio", "verdict")
NUMBERS = ("wsbe", "its figure", "ratio", "limit's ratio")

Results = dict[str, list[Row]]


def table(rows: list[Row], padded: bool = True) -> str:
    """Rows of one work stand together. Padded, the columns line up on a terminal."""
    works = list(dict.fromkeys(row.work for row in rows))
    ordered = sorted(rows, key=lambda row: works.index(row.work))
    return _markdown(HEADINGS, [_cells(row) for row in ordered], padded)


def tally(results: Results) -> str:
    rows = [row for rows in results.values() for row in rows]
    raced = [row for row in rows if row.judged_by.against is Against.PEER]
    return f"Of the {len(raced)} cases that have a peer: {summary.tally(raced) or 'none'}."


def write_docs(results: Results) -> None:
    """Replace what stands between the markers of each page."""
    parts = {
        "summary": _markdown(summary.HEADINGS, summary.summary_lines(results), padded=False),
        "headline": _markdown(summary.HEADINGS[:-1], summary.headline(results), padded=False),
        "machine": f"Measured on {_machine()}. {tally(results)}",
        "results": "\n\n".join(
            f"## `make bench ONLY={name}`\n\n{table(rows, padded=False)}"
            for name, rows in results.items()
        ),
    }
    between_markers = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    for page in (ROOT / name for name in PAGES):
        text = page.read_text(encoding="utf-8")
        text = between_markers.sub(lambda match: f"{match[1]}{parts[match[2]]}\n{match[3]}", text)
        page.write_text(text, encoding="utf-8")


def _markdown(headings: tuple[str, ...], lines: list[tuple[str, ...]], padded: bool) -> str:
    columns = list(zip(headings, *lines, strict=True))
    widths = [max(map(len, column)) if padded else 0 for column in columns]
    aligns = [str.rjust if heading in NUMBERS else str.ljust for heading in headings]
    rule = [
        ("-:" if heading in NUMBERS else "--").rjust(width, "-")
        for heading, width in zip(headings, widths, strict=True)
    ]

    def line(cells: Sequence[str]) -> str:
        fitted = (align(c, w) for align, c, w in zip(aligns, cells, widths, strict=True))
        return f"| {' | '.join(fitted)} |"

    return "\n".join(map(line, [headings, rule, *lines]))


def _cells(row: Row) -> tuple[str, ...]:
    judge = row.judged_by
    ours, theirs = _figure(judge.ours, row.unit), _figure(judge.theirs, row.unit)
    limit = f"{row.limit.ratio:.2f}" if row.limit and row.limit is not judge else ""
    ratio = _number(judge.ratio) if judge.ratio >= 0.1 else f"{judge.ratio:.2g}"
    return row.work, row.case, ours, judge.other, theirs, ratio, limit, row.verdict.value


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
