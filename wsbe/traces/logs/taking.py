"""Applies a reading to the numbers of one row."""

from collections.abc import Callable, Sequence
from operator import itemgetter

from fakeos.report import Report
from wsbe.traces.formats.controller import FROM_MOUSE
from wsbe.traces.logs.fields import bytes_reader, number, report_reader
from wsbe.traces.logs.readings import Reading, values
from wsbe.traces.logs.tables import Table

Taken = bytes | Report


def taker(table: Table, reading: Reading) -> Callable[[Sequence[str]], Taken]:
    """A function from a row's numbers to its bytes or report, which raises ValueError."""
    columns, fields, width = reading.columns, reading.fields, table.width
    read = (report_reader if reading.is_motion else bytes_reader)(fields)
    start, after = columns[0], width - 1 - columns[-1]
    pick = itemgetter(*columns) if len(columns) > 1 else itemgetter(slice(start, start + 1))
    # A list of bytes may be shorter or longer on some lines, as when a byte was lost.
    is_list = columns == tuple(table.list_from(start)[: len(columns)])
    is_list &= all(f.radix == fields[0].radix and f.name[0] == "b" for f in fields)
    read_one = bytes_reader(fields[:1])
    status = status_column(table, reading)

    def take(cells: Sequence[str]) -> Taken:
        if len(cells) == width:
            if status is not None and not number(cells[status], "x") & FROM_MOUSE:
                return b""
            return read(pick(cells))
        if not is_list:
            raise ValueError(f"it has {len(cells)} numbers, where the others have {width}")
        return b"".join(read_one([cell]) for cell in cells[start : len(cells) - after])

    return take


def status_column(table: Table, reading: Reading) -> int | None:
    """The column of the controller's status, if it marks some of a stream's bytes as keys."""
    for column in table.names.keys() - set(reading.columns) if reading.is_stream else ():
        numbers = values(table.columns[column], "x")
        if is_status(numbers) and len({number & FROM_MOUSE for number in numbers}) == 2:
            return column
    return None


def is_status(numbers: list[int]) -> bool:
    """Whether these few values each have the bit for a full buffer, and no error bit."""
    return len(set(numbers)) <= 4 and all(n & ~0x3E == 1 and n > 1 for n in numbers)
