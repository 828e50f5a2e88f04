"""The results in words: for a terminal, and as JSON."""

from collections import Counter
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from wsbe.base.terminal import counted, printable
from wsbe.boot.check.checkup import Result
from wsbe.boot.check.probe import Verdict

WIDEST = 100
STYLES = {
    Verdict.OK: "green",
    Verdict.BUG: "bold red",
    Verdict.ADVICE: "yellow",
    Verdict.SKIPPED: "dim",
    Verdict.UNKNOWN: "magenta",
}


def details(result: Result) -> dict[str, str]:
    """What there is to say of a finding."""
    assert result.fault
    sent, saw = result.fault.sent, printable(result.fault.saw)
    return {"sent": sent, "saw": saw, "cause": result.cause, "fix": result.fix}


def as_json(result: Result) -> dict[str, Any]:
    entry = {"name": result.probe.name, "verdict": result.verdict.value, "cause": result.cause}
    return entry | details(result) if result.fault else entry


def _console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    console.width = min(console.width, WIDEST) if console.is_terminal else WIDEST
    return console


def _is_common(result: Result) -> bool:
    return result.probe.is_common and result.verdict is Verdict.ADVICE


def print_finding(result: Result) -> None:
    """Advice that nearly every OS gets is left to the summary."""
    if result.fault and not _is_common(result):
        console = _console()
        console.print(Text(f"{result.verdict}: {result.probe.name}", STYLES[result.verdict]))
        rows = Table.grid(padding=(0, 2))
        for label, text in details(result).items():
            rows.add_row(Text(label.capitalize(), "bold"), text)
        _print_trimmed(console, Padding(rows, (0, 0, 1, 2)))


def print_summary(results: list[Result], listed: list[Result]) -> None:
    """A table of the listed probes, and a count of all."""
    console, common = _console(), list(filter(_is_common, results))
    if common:
        names = ", ".join(result.probe.name for result in common)
        heading = (f"advice: {names}", STYLES[Verdict.ADVICE])
        console.print(
            Text.assemble(heading, " (rare bytes that few drivers get over; fixes below)\n")
        )

    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(no_wrap=True)
    table.add_row("probe", "verdict", "passes if", style="bold")
    for result in listed:
        remark = Text(result.probe.claim)
        if _is_common(result):
            remark = Text(f"Fix: {result.fix}")
        elif result.cause and not result.fault:
            remark = Text(f"({printable(result.cause)})", "dim")
        table.add_row(result.probe.name, Text(result.verdict, STYLES[result.verdict]), remark)
    if listed:
        _print_trimmed(console, Padding(table, (0, 0, 1, 0)))
    console.print(_tally(results))


def _print_trimmed(console: Console, table: Table | Padding) -> None:
    """Without the spaces that would fill each line, in a log or in text that is copied."""
    for segments in console.render_lines(table, pad=False):
        line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
        line.rstrip()
        console.print(line)


def _tally(results: list[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    parts = [counted(counts[Verdict.BUG], "bug") if counts[Verdict.BUG] else "No bug"]
    if advice := counts[Verdict.ADVICE]:
        parts.append(f"{counted(advice, 'piece')} of advice")
    for verdict in (Verdict.OK, Verdict.SKIPPED, Verdict.UNKNOWN):
        if counts[verdict]:
            parts.append(f"{counts[verdict]} {verdict}")
    return f"{', '.join(parts)}."
