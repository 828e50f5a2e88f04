"""A profile in words: for a terminal, and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import median_high
from typing import Any

from fakeos.clock import SECOND
from wsbe.base.terminal import counted, printable
from wsbe.boot import reports
from wsbe.boot.profile.findings import Finding
from wsbe.boot.profile.functions import Blame, Function, Functions
from wsbe.boot.profile.periods import EVENTS, Kind, Period, Profile
from wsbe.boot.profile.plugin import Measure

CALLERS_SHOWN, FUNCTIONS_SHOWN = 3, 5
COLUMNS = {
    "instructions": "instructions",
    "bytes_written": "bytes written",
    "bytes_read": "bytes read",
    "pixels_changed": "pixels changed",
    "pixels_flickered": "flickered",
}


def as_json(profile: Profile, functions: Functions, findings: list[Finding]) -> dict[str, Any]:
    ranked = functions.ranked(profile.summed(*EVENTS), Measure.BYTES_WRITTEN)
    return {
        "findings": [
            {"name": it.name, "saw": it.saw, "cure": it.cure, "function": _place(it.blame)}
            for it in findings
        ],
        "events": [asdict(event) for event in profile.events],
        "rest": asdict(profile.rest),
        "functions": [
            _place(function.blame) | {m.key: function.counts[m] for m in Measure}
            for function in ranked
        ],
    }


def _place(blame: Blame) -> dict[str, Any]:
    callers = [caller.name for caller in reversed(blame.callers)]
    return blame.frame._asdict() | {"through": blame.through, "callers": callers}


def print_profile(profile: Profile, functions: Functions, findings: list[Finding]) -> None:
    """The findings, then a table of the events, and one of the functions."""
    for finding in findings:
        _print_finding(finding)
    if not findings:
        print("Nothing is slow, drawn in vain, read from the screen or flickering.\n")
    _print_table(["median of", *COLUMNS.values()], list(_event_rows(profile)))
    if rows := list(map(_function_row, _costliest(profile, functions))):
        print()
        _print_table(["in all events", *(COLUMNS[m.key] for m in Measure)], rows)


def _print_finding(finding: Finding) -> None:
    blame, rows = finding.blame, [("Fix", finding.cure)]
    if callers := blame.callers[::-1][:CALLERS_SHOWN]:
        rows.insert(0, ("From", " < ".join(map(str, callers))))
    through = f", through {blame.through}" if blame.through else ""
    reports.print_finding(f"{finding.name}: {finding.saw}, in {blame.frame}{through}.", None, rows)


def _event_rows(profile: Profile) -> Iterator[list[str]]:
    for kind in EVENTS:
        if events := profile.of_kind(kind):
            label = counted(len(events), kind).replace("presss", "presses")
            yield [label, *(_median(events, key) for key in COLUMNS)]
    # These last for any time, so they get rates. Pixels have none.
    for kind, label in ((Kind.PAUSE, "between events"), (Kind.REST, "at rest")):
        periods = profile.of_kind(kind)
        if kind is Kind.REST or any(period.bytes_written for period in periods):
            seconds = sum(period.microseconds for period in periods) / SECOND
            sums = (sum(getattr(period, key) for period in periods) for key in list(COLUMNS)[:3])
            yield [f"a second {label}", *(f"{total / seconds:,.0f}" for total in sums), "", ""]


def _median(events: list[Period], key: str) -> str:
    known = [count for event in events if (count := getattr(event, key)) is not None]
    return f"{median_high(known):,}" if known else "?"


def _costliest(profile: Profile, functions: Functions) -> list[Function]:
    """The functions that write most, and any that is first or second in another measure."""
    counts, chosen = profile.summed(*EVENTS), dict[str, Function]()
    for measure in (Measure.BYTES_WRITTEN, *Measure):
        limit = FUNCTIONS_SHOWN if measure is Measure.BYTES_WRITTEN else 2
        for function in functions.ranked(counts, measure)[:limit]:
            if function.counts[measure]:
                chosen.setdefault(function.name, function)
    return list(chosen.values())


def _function_row(function: Function) -> list[str]:
    return [printable(str(function.blame.frame)), *(f"{count:,}" for count in function.counts)]


def _print_table(heading: list[str], rows: Sequence[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    for label, *numbers in (heading, *rows):
        cells = map(str.rjust, numbers, widths[1:])
        print("  ".join([label.ljust(widths[0]), *cells]).rstrip())
