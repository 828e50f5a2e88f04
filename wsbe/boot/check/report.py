"""The results in words: for a terminal, and as JSON."""

from collections import Counter

from rich.table import Table
from rich.text import Text

from wsbe.base.terminal import counted, printable
from wsbe.boot import reports
from wsbe.boot.check.checkup import Result
from wsbe.boot.check.probe import Verdict

STYLES = {
    Verdict.OK: "green",
    Verdict.BUG: reports.BUG_STYLE,
    Verdict.ADVICE: reports.ADVICE_STYLE,
    Verdict.SKIPPED: "dim",
    Verdict.UNKNOWN: "magenta",
}


def details(result: Result) -> list[tuple[str, str]]:
    """What there is to say of a finding."""
    assert result.fault
    sent, saw = result.fault.sent, printable(result.fault.saw)
    return [("Sent", sent), ("Saw", saw), ("Cause", result.cause), ("Fix", result.fix)]


def as_json(result: Result) -> dict[str, str]:
    entry = {"name": result.probe.name, "verdict": result.verdict.value, "cause": result.cause}
    rows = details(result) if result.fault else []
    return entry | {label.lower(): text for label, text in rows}


def _is_common(result: Result) -> bool:
    return result.probe.is_common and result.verdict is Verdict.ADVICE


def print_finding(result: Result) -> None:
    """Advice that nearly every OS gets is left to the summary."""
    if result.fault and not _is_common(result):
        heading = f"{result.verdict}: {result.probe.name}"
        reports.print_finding(heading, STYLES[result.verdict], details(result))


def print_summary(results: list[Result], listed: list[Result]) -> None:
    """A table of the listed probes, and a count of all."""
    console, common = reports.terminal(), list(filter(_is_common, results))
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
        for segments in console.render_lines(table, pad=False):
            line = Text.assemble(*((segment.text, segment.style or "") for segment in segments))
            line.rstrip()  # The spaces that fill each row would show in a log, or in a copy.
            console.print(line)
        console.print()
    console.print(_tally(results))


def _tally(results: list[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    parts = [counted(counts[Verdict.BUG], "bug") if counts[Verdict.BUG] else "No bug"]
    if advice := counts[Verdict.ADVICE]:
        parts.append(f"{counted(advice, 'piece')} of advice")
    for verdict in (Verdict.OK, Verdict.SKIPPED, Verdict.UNKNOWN):
        if counts[verdict]:
            parts.append(f"{counts[verdict]} {verdict}")
    return f"{', '.join(parts)}."
