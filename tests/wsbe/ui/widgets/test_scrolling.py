"""The scroll view, the list and the console."""

import numpy as np
import pytest

import wsbe
from tests.support.watching import Probe, assert_equals_repaint, plain_window


@pytest.fixture(params=["default", "classic"])
def sim(request):
    return wsbe.Simulator("400x300x32", pointer=(399, 299), theme=request.param)


@pytest.fixture
def window(sim):
    return plain_window(sim, 0, 0, 200, 150)


def test_a_scroll_view_shows_the_part_at_its_offset(sim, window):
    canvas = wsbe.Canvas((0, 0, 500, 400))
    canvas.pixels[:] = noise = np.random.default_rng(0).integers(0, 256, (400, 500), np.uint32)
    view = window.add(wsbe.ScrollView(canvas))
    _, _, width, height = view.viewport
    for asked, offset in [((30, 70), (30, 70)), ((999, -5), (500 - width, 0))]:
        view.scroll_to(*asked)
        expected = noise[wsbe.Rect(*offset, width, height).slices]
        np.testing.assert_array_equal(sim.screenshot()[:height, :width, 2], expected)


@pytest.mark.parametrize(
    ("size", "bars"), [((200, 150), (0, 0)), ((100, 151), (0, 1)), ((195, 151), (1, 1))]
)
def test_a_bar_comes_only_when_it_is_needed(sim, window, size, bars):
    view = window.add(wsbe.ScrollView(Probe((0, 0, *size))))
    thickness = sim.desktop.theme.SCROLL_BAR
    assert view.viewport[2:] == (200 - thickness * bars[1], 150 - thickness * bars[0])


def test_the_wheel_the_gutter_the_thumb_and_tab_all_scroll(sim, window):
    buttons = [wsbe.Button(str(n)) for n in range(40)]
    view = window.add(wsbe.ScrollView(wsbe.Column(*buttons)))
    sim.mouse.move_to(buttons[1])
    sim.mouse.scroll(1)
    notch = view.offset[1]
    assert notch == 3 * view.line_height()
    sim.mouse.click(195, 145)
    assert view.offset == (0, notch + 150)
    sim.mouse.drag(view.find("vertical thumb"), (195, 290), steps=5)
    assert (view.offset, window.origin) == (view.max_offset, (0, 0))
    assert sim.desktop.element_at(50, 149) is buttons[-1]
    sim.keyboard.tap("tab")
    assert view.offset == (0, 0)
    for button in buttons[2:]:
        button.remove()
    assert view.max_offset == (0, 0)
    assert_equals_repaint(sim)


def test_a_list_is_worked_by_mouse_and_keys(sim, window):
    picked, opened = [], []
    rows = window.add(wsbe.ListView(range(100_000), picked.append, opened.append))
    sim.mouse.double_click(50, rows.viewport.y + 2 * rows.line_height())
    for key in ("down", "end", "up", "enter"):
        sim.keyboard.tap(key)
    sim.mouse.click(50, rows.viewport.bottom - 1)
    assert (picked, opened) == ([2, 3, 99_999, 99_998, 99_999], [2, 99_998])
    assert_equals_repaint(sim)
    rows.items = ["only"]
    sim.mouse.click(50, 100)
    assert (rows.selected, rows.offset) == (None, (0, 0))
    with pytest.raises(wsbe.InputError, match="no row 1"):
        rows.selected = 1


def test_a_row_selected_before_the_list_is_placed_is_in_view(window):
    rows = wsbe.ListView(range(100))
    rows.selected = 99
    window.add(rows)
    assert rows.offset == rows.max_offset != (0, 0)


@pytest.mark.parametrize(
    ("written", "text"),
    [
        (["a\r", "\nb"], "a\nb"),
        (["10%\r", "20"], "20%"),
        (["ab\b", "c\td"], "ac      d"),
        (["\x1b[1;31mred\x1b[0m\a"], "red"),
        (["x" * 5000], "x" * 4096 + "\n" + "x" * 904),
    ],
    ids=range(5),
)
def test_a_console_takes_text_as_a_terminal_does(written, text):
    console = wsbe.Console()
    for piece in written:
        console.write(piece)
    assert console.text == text


def test_a_console_follows_its_end_unless_it_is_scrolled_back(sim, window):
    console = window.add(wsbe.Console(max_lines=100))
    for number in range(150):
        print(number, file=console)
    assert (console.text.split()[0], console.offset) == ("50", console.max_offset)
    sim.mouse.move_to(50, 50)
    sim.mouse.scroll(-3)
    before = sim.screenshot()[:, :180]
    console.write("more\n" * 5)
    np.testing.assert_array_equal(sim.screenshot()[:, :180], before)
    sim.mouse.scroll(20)
    console.write("more\n" * 5)
    assert console.offset == console.max_offset


def test_a_long_line_looks_like_the_rows_that_it_wraps_into(sim, window):
    console = window.add(wsbe.Console())
    console.write("abcdefghij" * 5 + "\n")
    window.resize(8 + 8 * 10 + sim.desktop.theme.SCROLL_BAR, 150)
    wrapped = sim.screenshot()
    console.clear()
    assert (sim.screenshot() != wrapped).any()
    console.write("abcdefghij\n" * 5)
    np.testing.assert_array_equal(sim.screenshot(), wrapped)


def test_a_console_edits_and_recalls_its_command_line(sim, window):
    lines = []
    console = window.add(wsbe.Console(lines.append, prompt="$ "))
    console.focus()
    sim.keyboard.type("lx\bs\n" + "long " * 9 + "\n")
    for key in ("up", "up", "up", "home", "a", "enter"):
        sim.keyboard.tap(key)
    assert lines == ["ls", "long " * 9, "als"]
    assert console.text.startswith("$ ls\n")
    assert_equals_repaint(sim)


def test_a_console_skips_colour_codes_that_come_a_character_at_a_time():
    console = wsbe.Console()
    for character in "[\x1b[1;32m OK \x1b[0m] PS/2\r\n":
        console.write(character)
    assert console.text == "[ OK ] PS/2\n"
    with pytest.raises(wsbe.InputError, match="not bytes: decode it first"):
        console.write(b"boot")


def test_a_console_writes_what_only_began_like_a_colour_code():
    console = wsbe.Console()
    for character in "a\x1b[1\nb\x1b(B\x1b[1 2m\x1b\x1b[?25l!":
        console.write(character)
    assert console.text == "a[1\nb(B[1 2m!"
