"""Writes a console or a terminal as the calls of term_ui.h, with the text that it holds."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING

from wsbe.kernel.terminal import Cell
from wsbe.port.c_source import string_literal
from wsbe.ui.widgets.console import Console
from wsbe.ui.widgets.terminal import Terminal

if TYPE_CHECKING:
    from wsbe.port.scene.widgets import Form

STYLE_NUMBERS = {
    "bold": 1, "faint": 2, "italic": 3, "underlined": 4, "reversed": 7, "concealed": 8, "struck": 9,
}  # fmt: skip


def write_console(form: Form, console: Console, start: str, member: str) -> None:
    _note_terminal(form)
    action = form.action(console.on_submit, console, "has a line entered, which is in its `line`")
    form.lines.append(f"wk_add_console({start}, {console._log.max_lines}, {action});")
    form.set(member, prompt=console._prompt != "> " and form.source.string(console._prompt))
    for line in filter(None, console.text.replace("\n", "\n\0").split("\0")):
        text = form.source.string(line, line_feeds=True)
        form.lines.append(f"wk_write_console(&{member}, {text}, WK_UNTIL_NUL);")


def write_terminal(form: Form, terminal: Terminal, start: str, member: str) -> None:
    _note_terminal(form)
    when = "has bytes for the shell, which are in its `input`"
    action, (columns, rows) = form.action(terminal.on_input, terminal, when), terminal._asked_cells
    history = terminal._cells.c.history
    form.lines.append(f"wk_add_terminal({start}, {columns}, {rows}, {history}, {action});")
    form.set(member, on_resize=form.action(terminal.on_resize, terminal, "is resized", "_resize"))
    form.source.string("".join(terminal.scrollback + terminal.lines))  # The font needs these.
    for output in _as_output(terminal):
        size = len(output.encode())
        form.once_open.append(f"wk_write_terminal(&{member}, {string_literal(output)}, {size});")
    state = terminal._cells.c
    modes = state.on_alternate, state.no_wrap, state.inserts, state.application_keys, state.top
    if any(modes) or state.bottom != state.rows:
        form.source.leave(terminal, "its text is exported, but not the modes that were set in it")


def _note_terminal(form: Form) -> None:
    form.source.has_terminal = True
    form.source.typed_in.add("console_font")


def _as_output(terminal: Terminal) -> list[str]:
    """What a program would write to bring a new terminal to the same cells and caret."""
    cells, (x, y) = terminal._cells, terminal.caret
    rows = [_row(terminal, row) for row in range(cells.first_row, terminal.rows)]
    while rows and not rows[-1] and not cells.first_row:
        rows.pop()
    last = f"\x1b[{y + 1};{x + 1}H" * bool(rows or x or y) + "\x1b[?25l" * cells.c.caret_hidden
    output = [f"{row}\r\n" for row in rows[:-1]] + rows[-1:] + [last + _brush(cells.brush)]
    return list(filter(None, output))


def _row(terminal: Terminal, y: int) -> str:
    row = [terminal._cells.cell(x, y) for x in range(terminal.columns)]
    while row and row[-1] == Cell(" ", None, None, frozenset()):
        row.pop()
    runs = [(brush, "".join(cell.text for cell in run)) for brush, run in groupby(row, _brush)]
    return "".join(f"{brush}{text}\x1b[m" if brush else text for brush, text in runs)


def _brush(cell: Cell) -> str:
    numbers = [str(number) for name, number in STYLE_NUMBERS.items() if name in cell.style]
    for first, color in ((38, cell.ink), (48, cell.paper)):
        if isinstance(color, str):
            numbers += map(str, [first, 2, *bytes.fromhex(color[1:])])
        elif color is not None:
            numbers.append(f"{first};5;{color}")
    return f"\x1b[{';'.join(numbers)}m" if numbers else ""
