"""Reads the times in a trace, and puts them on one clock that starts at 0."""

import re
from collections.abc import Iterable, Iterator

from fakeos.clock import SECOND
from wsbe.traces.formats.chunk import Entry

SECONDS = r"[0-9]{1,12}(?:\.[0-9]{1,12})?"
LONGEST_GAP = 3600 * SECOND
"""Timers fire all through a gap, so one from a clock being set must not be replayed in full."""

_LOG_TIME = re.compile(
    r"""(?: <\d+> | \w+\ *:\w+\ *:\  | \w{3}\ [ \d]\d\ [\d:]{8}\ \S+\ kernel:\  )?  # dmesg, syslog
        \[\ *(\d{1,12}\.\d{2,9}) (?:\ <\ *[\d.]+>)? \]
      | (?: \w+\ *:\w+\ *:\  )? \[? (?: \d{4}-\d\d-\d\d[t ] | [a-z]{3}\ [ \d]\d\  )?
        (\d\d:\d\d:\d\d[.,]\d{2,9}) (?:,\d{3}\b)? (?:z|[-+]\d\d:?\d\d)? \]?
      | \d{1,3},\d+,(\d{1,15}),[-+c][^;]*;  # /dev/kmsg, in microseconds
    """,
    re.VERBOSE | re.IGNORECASE,
)


def microseconds(seconds: str) -> int:
    """Convert seconds exactly, which a float would not do for times since 1970."""
    whole, _, fraction = seconds.partition(".")
    return int(whole + fraction[:6].ljust(6, "0"))


def time_of_day(text: str) -> int:
    hours, minutes, seconds = text.replace(",", ".").split(":")
    return (int(hours) * 60 + int(minutes)) * 60 * SECOND + microseconds(seconds)


def split_log_time(text: str) -> tuple[int | None, str]:
    """Split a line into its leading time, such as `[ 12.345]` or `10:20:30.456`, and the rest."""
    match = _LOG_TIME.match(text)
    if not match:
        return None, text
    seconds, clock, micros = match.groups()
    time = microseconds(seconds) if seconds else time_of_day(clock) if clock else int(micros)
    return time, text[match.end() :]


def monotonic(
    entries: Iterable[Entry], notes: list[str], start: int | None = None
) -> Iterator[Entry]:
    """Count time from `start`, or else from the first entry, so that it never goes back or leaps.

    The first entry decides whether the trace has times at all.
    """
    now, last, timed, leapt = 0, start, None, False
    for entry in entries:
        line, data, time, protocol, device = entry
        if timed is None:
            timed = time is not None
        if not timed:
            yield entry if time is None else entry._replace(time=None)
            continue
        if time is not None:
            gap, last = 0 if last is None else time - last, time
            if gap > LONGEST_GAP and not leapt:
                leapt = True
                notes.append(f"line {line}: gaps of over an hour are cut to an hour")
            if gap > 0:
                now += min(gap, LONGEST_GAP)
        yield Entry(line, data, now, protocol, device)
