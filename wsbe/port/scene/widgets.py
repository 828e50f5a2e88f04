"""Writes the elements of a window as the calls of ui.h and term_ui.h that make them."""

import math
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, NamedTuple

from wsbe.desktop.shell.dialog import Answer
from wsbe.desktop.window import Window
from wsbe.kernel import rules
from wsbe.kernel.surface import Format, Surface
from wsbe.kernel.terminal import Cell
from wsbe.port.boxes import BakedBox, as_slices
from wsbe.port.c_source import Names, color, identifier, string_literal
from wsbe.port.scene.source import SceneSource
from wsbe.port.theme import CURSORS
from wsbe.port.widget_theme import box_look
from wsbe.ui.canvas import Canvas
from wsbe.ui.color import premultiplied
from wsbe.ui.element import Element
from wsbe.ui.listener import HANDLERS
from wsbe.ui.widgets.button import Button
from wsbe.ui.widgets.checkbox import Checkbox
from wsbe.ui.widgets.console import Console
from wsbe.ui.widgets.label import Label
from wsbe.ui.widgets.layout import Box, Column, Row
from wsbe.ui.widgets.list_view import ListView
from wsbe.ui.widgets.picture import Icon, Picture
from wsbe.ui.widgets.pressable import Pressable
from wsbe.ui.widgets.scrolling import Scrollable, ScrollBar, ScrollView
from wsbe.ui.widgets.slider import Slider
from wsbe.ui.widgets.terminal import Terminal
from wsbe.ui.widgets.text_field import TextField

CONTENT = "it->form.content"
OWN_WINDOW_ACTIONS = ("close", "minimize", "maximize")
NOT_IN_C = (
    *("attached", "detached", "render", "reveal", "paint_focus", "wanted_size", "line_height"),
    *("extent", "takes_tab", "focus_on_press", "is_control"),
)
"""What a subclass may change of an element, to no effect in C."""
SHORT_LIST = 12
"""A list of up to so many items is written where it is used."""
SLIDER_END = 20 << 24
"""`WK_SLIDER_END`."""
STYLE_NUMBERS = {
    "bold": 1, "faint": 2, "italic": 3, "underlined": 4, "reversed": 7, "concealed": 8, "struck": 9,
}  # fmt: skip
"""The number that switches each style on, in a terminal's escape sequence."""


class Form:
    """The members of one window's struct, and the lines that set them up."""

    def __init__(self, window: Window, source: SceneSource) -> None:
        self.window, self.source = window, source
        self.members: list[str] = []
        self.lines: list[str] = []
        self.once_open: list[str] = []
        """Lines that need the widgets to have their sizes."""
        self._names = Names("form")
        self._focus = window.desktop.stack.dispatcher.focus.last_in(window)

    def add_content(self) -> None:
        window, content = self.window, self.window._content
        if window.on_close_request != window.close:
            action = self.action(window.on_close_request, window, "is asked to close", "_close")
            self.lines.append(f"it->form.on_close_request = {action};")
        self._set_handlers(CONTENT, window, Window)
        self._set_cursor(CONTENT, window, Window)
        self.set(CONTENT, disabled=not window.enabled)
        self.lines.append("")
        if content.bytes_held:
            member = self.member("wk_drawing", "", "pixels")
            look = self.look_of(content, takes_input=False)
            self.lines.append(f"wk_add_drawing(&{CONTENT}, &{member}, {look}, 0, 0);")
            self.lines.append(f"{member}.widget.rect = {_rect(content.bounds)};")
        self.add_children(content, CONTENT, is_arranged=True)
        if self._focus in (window, content):
            self.lines.append(f"wk_focus(&{CONTENT});")

    def add_children(self, parent: Element, c_parent: str, is_arranged: bool) -> None:
        """Write an element's children. If C cannot arrange them, they stay where they are."""
        children = [child for child in parent.elements if not isinstance(child, ScrollBar)]
        weights = rules.weights_of([child.stretch for child in children])
        for child, weight in zip(children, weights, strict=True):
            base = _base_of(child)
            kind = KINDS.get(base, DRAWING)
            member = self.member(kind.c_type, _own_name(child), kind.word)
            widget = f"{member}.{kind.widget}"
            kind.write(self, child, f"&{c_parent}, &{member}", member)

            if not is_arranged:
                self.lines.append(f"{widget}.rect = {_rect(child.rect)};")
            elif isinstance(parent, Box):
                self._set_share(widget, child, base, weight)
            elif not child.fills_parent:
                asked = *child.rect[:2], *child._asked_size
                self.lines.append(f"{widget}.rect = {_rect(asked)};")
            self._set_state(widget, child, base)
            self._add_inside(child, base, member, widget)

    def member(self, c_type: str, name: str, word: str) -> str:
        """Add a member to the struct, and return the expression for it."""
        name = identifier(name, "")
        wanted = word if name in ("", word) else f"{name}_{word}"
        name = self._names.new(f"{word}_{name}" if wanted[0].isdigit() else wanted)
        self.members.append(f"{c_type} {name}")
        return f"it->{name}"

    def action(self, function: object, element: Element, when: str, suffix: str = "") -> str:
        if function is None:
            return "NULL"
        for name in OWN_WINDOW_ACTIONS:
            if function == getattr(self.window, name):
                return f"wk_{name}_action"
        return self.source.callbacks.action(function, element.name, self.window.name, when, suffix)

    def press_action(self, element: Pressable, function: object, when: str) -> str:
        """A subclass may do its work in `activate`, in place of having an action."""
        if type(element).activate not in (Pressable.activate, Checkbox.activate, Answer.activate):
            function = element.activate
        return self.action(function, element, when)

    def set(self, member: str, **fields: object) -> None:
        """Set those fields whose values are not empty."""
        for field, value in fields.items():
            if value and value != "NULL":
                self.lines.append(f"{member}.{field} = {'true' if value is True else value};")

    def own_font(self, size: int | None, bold: bool = False) -> str:
        font = self.source.font(self.source.theme.font(size, bold))
        return font if font.startswith("&") else ""

    def look_of(self, element: Element, takes_input: bool = True) -> str:
        """A pointer to a `wk_box_look` of an element as it is now, without its children."""
        _, _, width, height = element.bounds
        if type(element).paint is Element.paint or not (width and height):
            return "NULL"
        behind = 0 if self.window.alpha else premultiplied(self.window.color)
        slices = dict(as_slices(element.paint, (width, height), behind, element.theme))
        if not takes_input:
            del slices["input"]
        name = identifier(element.name, "element")
        look = box_look(BakedBox([], slices, 0), f"look_of_{name}", self.source.writer)
        return "&" + self.source.define("wk_box_look", f"{name}_look", look)

    def _add_inside(self, element: Element, base: type[Element], member: str, widget: str) -> None:
        if base is ScrollView and isinstance(element, ScrollView):
            self.add_children(element._clip, f"{member}.inside", is_arranged=True)
            return
        is_arranged = type(element).arrange is base.arrange
        if not is_arranged and not isinstance(element, Scrollable) and element.elements:
            self.source.leave(element, "its layout is not exported, so its children stay in place")
        self.add_children(element, widget, is_arranged)

    def _set_share(self, widget: str, child: Element, base: type[Element], weight: int) -> None:
        if weight != base.stretch:
            self.lines.append(f"{widget}.stretch = {weight};")
        width, height = child._asked_size
        if base in KINDS and type(child).natural_size is not base.natural_size:
            width, height = child.wanted_size()
        self.set(f"{widget}.rect", width=width, height=height)

    def _set_state(self, widget: str, element: Element, base: type[Element]) -> None:
        self.set(widget, disabled=not element.enabled)
        if element.focusable != (base in KINDS and base.focusable):
            self.lines.append(f"{widget}.focusable = {str(bool(element.focusable)).lower()};")
        self._set_cursor(widget, element, base)
        self._set_handlers(widget, element, base)
        is_a_picture = base not in KINDS and type(element).paint is not Element.paint
        if not is_a_picture and (changed := _changed_from(base, element, NOT_IN_C)):
            self.source.leave(element, f"its own {', '.join(changed)} is not exported")
        if element is self._focus:
            self.lines.append(f"wk_focus(&{widget});")
        if base in KINDS and isinstance(element, Scrollable) and any(element.offset):
            scroller, (x, y) = widget.removesuffix(".widget"), element.offset
            self.once_open.append(f"wk_scroll_to(&{scroller}, {x}, {y});")

    def _set_cursor(self, widget: str, element: Element, base: type[Element]) -> None:
        if element.cursor is base.cursor:
            return
        if element.cursor is None or element.cursor in CURSORS:
            name = CURSORS[element.cursor] if element.cursor else "WK_CURSOR_ARROW"
            self.lines.append(f"{widget}.cursor = {name};")
        else:
            self.source.leave(element, "its own cursor is not exported")

    def _set_handlers(self, widget: str, element: Element, base: type[Element]) -> None:
        if own := _changed_from(base, element, HANDLERS):
            function = self.source.callbacks.handlers(own, element.name, self.window.name)
            self.lines.append(f"{widget}.on_event = {function};")


def _base_of(element: Element) -> type[Element]:
    """The class of wsbe's whose look and behaviour it has: at least `Element`'s."""
    for base in type(element).__mro__:
        if issubclass(base, Element) and base in KINDS and type(element).paint is base.paint:
            return base
    return Pressable if isinstance(element, Pressable) else Element


def _changed_from(base: type[Element], element: Element, names: Iterable[str]) -> list[str]:
    """Those of the names that the element, or its class, defines in its own way."""
    return [
        name
        for name in names
        if name in vars(element) or getattr(type(element), name, 0) is not getattr(base, name, 0)
    ]


def _own_name(element: Element) -> str:
    """Its name, unless that is merely the name of one of wsbe's classes."""
    is_default = type(element) in (*KINDS, Element) and element.name == type(element).__name__
    return "" if is_default else element.name


def _rect(rect: tuple[int, ...]) -> str:
    return f"(wk_rect){{{', '.join(map(str, rect))}}}"


# Each function below is given the first two arguments of its `wk_add_` call, and its member.


def _group(form: Form, box: Box, start: str, member: str) -> None:
    word = "column" if isinstance(box, Column) else "row"
    form.lines.append(f"wk_add_{word}({start}, {box._gap}, {box._padding});")


def _label(form: Form, label: Label, start: str, member: str) -> None:
    form.lines.append(f"wk_add_label({start}, {form.source.string(label.text, label._wrap)});")
    form.set(
        member,
        font=form.own_font(label._size, label._bold),
        color=label.color != label.theme.TEXT and color(label.color),
        align=label._align != "left" and f"WK_ALIGN_{label._align.upper()}",
        wraps=label._wrap,
    )


def _button(form: Form, button: Button, start: str, member: str) -> None:
    action = form.press_action(button, button.action, "is pressed")
    form.lines.append(f"wk_add_button({start}, {form.source.string(button.text)}, {action});")
    font, closes = form.own_font(button._size), isinstance(button, Answer)
    form.set(member, font=font, primary=bool(button.primary), closes=closes)


def _checkbox(form: Form, box: Checkbox, start: str, member: str) -> None:
    action = form.press_action(box, box.on_change, "is ticked or cleared")
    form.lines.append(f"wk_add_checkbox({start}, {form.source.string(box.text)}, {action});")
    form.set(member, checked=box.checked)


def _slider(form: Form, slider: Slider, start: str, member: str) -> None:
    """C has only whole numbers, so a slider from 0.3 to 1 goes from 30 to 100."""
    span = slider.maximum - slider.minimum
    share = (slider.value - slider.minimum) / (span or 1)
    scale = next((10**n for n in range(7) if _suits(slider, 10**n)), 0)
    low, high = (round(end * scale) for end in (slider.minimum, slider.maximum))
    if not scale:
        low, high = 0, 1000
        form.source.leave(slider, "its range does not suit whole numbers, so it is 0 to 1000")
    action = form.action(slider.on_change, slider, "is moved")
    note = f" /* {scale} times Python's */" if scale > 1 else ""
    form.lines.append(f"wk_add_slider({start}, {low}, {high}, {action});{note}")
    value = low + share * (high - low)
    if math.isclose(value, round(value)):
        form.lines.append(f"wk_set_slider_value(&{member}, {round(value)});")
    else:
        form.set(member, position=round(share * SLIDER_END))


def _suits(slider: Slider, scale: int) -> bool:
    low, high = slider.minimum * scale, slider.maximum * scale
    are_whole = all(math.isclose(end, round(end)) and abs(end) < 2**31 for end in (low, high))
    return are_whole and round(high - low) >= 20


def _field(form: Form, field: TextField, start: str, member: str) -> None:
    form.source.typed_in.add("font")
    action = form.action(field.on_change, field, "is edited")
    form.lines.append(f"wk_add_field({start}, {form.source.string(field.text)}, {action});")
    form.set(
        member,
        placeholder=field._placeholder and form.source.string(field._placeholder),
        on_submit=form.action(field.on_submit, field, "gets Enter", "_submit"),
    )
    form.set(f"{member}.editor", scrolled=field._editor._c.scrolled)


def _list(form: Form, view: ListView, start: str, member: str) -> None:
    action = form.action(view.on_select, view, "has another row picked")
    form.lines.append(f"wk_add_list({start}, {action});")
    when = "has a row double-clicked, or gets Enter"
    form.set(member, on_activate=form.action(view.on_activate, view, when, "_activate"))
    items = [form.source.string(str(item)) for item in view.items]
    array = member.removeprefix("it->") + "_items"
    if len(items) > SHORT_LIST:
        array = form.source.define("char *const[]", array, items)
    elif items:
        form.lines.append(f"static const char *const {array}[] = {{")
        form.lines += [*(f"    {item}," for item in items), "};"]
    if items:
        form.lines.append(f"wk_set_items(&{member}, {array}, {len(items)});")
    if view.selected is not None:
        form.once_open.append(f"wk_select_row(&{member}, {view.selected});")


def _scroll_view(form: Form, view: ScrollView, start: str, member: str) -> None:
    form.lines.append(f"wk_add_scroll_view({start});")


def _pixels(form: Form, element: Picture | Icon) -> str:
    name = identifier(_own_name(element), "a")
    surface = Surface.wrap(element._pixels, Format.ARGB)
    return "&" + form.source.define("wk_surface", f"{name}_picture", surface)


def _picture(form: Form, picture: Picture, start: str, member: str) -> None:
    form.lines.append(f"wk_add_picture({start}, {_pixels(form, picture)});")


def _icon(form: Form, icon: Icon, start: str, member: str) -> None:
    text, action = form.source.string(icon.text), form.press_action(icon, icon.action, "is opened")
    form.lines.append(f"wk_add_icon({start}, {text}, {_pixels(form, icon)}, {action});")


def _drawing(form: Form, element: Element, start: str, member: str) -> None:
    width, height = element.natural_size()
    form.lines.append(f"wk_add_drawing({start}, {form.look_of(element)}, {width}, {height});")
    if isinstance(element, Pressable):
        action = form.press_action(element, element.action, "is pressed")
        form.set(f"{member}.widget", action=action)
    if type(element).paint is not Element.paint and type(element) is not Canvas:
        form.source.leave(element, "only Python can draw it, so it is exported as its picture")


def _console(form: Form, console: Console, start: str, member: str) -> None:
    _note_terminal(form)
    action = form.action(console.on_submit, console, "has a line entered, which is in its `line`")
    form.lines.append(f"wk_add_console({start}, {console._log.max_lines}, {action});")
    form.set(member, prompt=console._prompt != "> " and form.source.string(console._prompt))
    for line in console.text.splitlines(keepends=True):
        text = form.source.string(line, line_feeds=True)
        form.lines.append(f"wk_write_console(&{member}, {text}, WK_UNTIL_NUL);")


def _terminal(form: Form, terminal: Terminal, start: str, member: str) -> None:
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
    for first, value in ((38, cell.ink), (48, cell.paper)):
        if isinstance(value, str):
            numbers += map(str, [first, 2, *bytes.fromhex(value[1:])])
        elif value is not None:
            numbers.append(f"{first};5;{value}")
    return f"\x1b[{';'.join(numbers)}m" if numbers else ""


class Kind(NamedTuple):
    c_type: str
    word: str
    """Ends the name of its member."""
    write: Callable[[Form, Any, str, str], None]
    widget: str = "widget"
    """Where its `wk_widget` is."""


DRAWING = Kind("wk_drawing", "drawing", _drawing)
KINDS: dict[type, Kind] = {
    Row: Kind("wk_group", "row", _group),
    Column: Kind("wk_group", "column", _group),
    Label: Kind("wk_label", "label", _label),
    Button: Kind("wk_button", "button", _button),
    Checkbox: Kind("wk_checkbox", "checkbox", _checkbox),
    Slider: Kind("wk_slider", "slider", _slider),
    TextField: Kind("wk_field", "field", _field),
    ListView: Kind("wk_list", "list", _list, "scroller.widget"),
    ScrollView: Kind("wk_scroll_view", "view", _scroll_view, "scroller.widget"),
    Console: Kind("wk_console", "console", _console, "scroller.widget"),
    Terminal: Kind("wk_terminal", "terminal", _terminal),
    Picture: Kind("wk_picture", "picture", _picture),
    Icon: Kind("wk_picture", "icon", _icon),
}
