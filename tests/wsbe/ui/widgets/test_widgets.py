import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import wsbe
from tests.support.watching import Probe, assert_equals_repaint, pixels_touched, plain_window
from wsbe import Column, Row, stretched

RECT = (20, 20, 200, 28)


@pytest.fixture
def sim():
    return wsbe.Simulator("400x300x32", pointer=(399, 299))


@pytest.fixture
def window(sim):
    return plain_window(sim, 0, 0, 300, 200)


def test_a_button_works_by_left_click_and_by_keyboard(sim, window):
    calls = []
    window.add(wsbe.Button("Go", lambda: calls.append(1), rect=RECT))
    sim.mouse.click(50, 30, "right")
    sim.mouse.drag((50, 30), (50, 100))
    sim.mouse.click(20, 20)
    assert calls == []
    sim.mouse.click(50, 30)
    sim.keyboard.type("\t \n")
    assert (calls, window.x) == ([1, 1, 1], 0)


def test_hovering_writes_no_more_than_the_button_and_the_cursor(sim, window):
    sibling = window.add(Probe((20, 100, 50, 50)))
    button = window.add(wsbe.Button("Go", rect=RECT))
    sim.mouse.move_to(100, 49)
    touched, counted = pixels_touched(sim, lambda: sim.mouse.move_by(0, -2))
    allowed = np.zeros_like(touched)
    allowed[button.screen_rect.slices] = True
    (hot_x, hot_y), cursor = wsbe.cursors.ARROW.hot_spot, wsbe.cursors.ARROW.picture.bounds
    for y in (47, 49):
        allowed[cursor.moved(100 - hot_x, y - hot_y).slices] = True
    assert touched[button.screen_rect.inset(6).slices].all()
    assert not (touched & ~allowed).any()
    assert counted <= allowed.sum()
    assert sibling.paints == 1


def test_a_checkbox(sim, window):
    changes = []
    box = window.add(wsbe.Checkbox("Tick", on_change=changes.append, rect=RECT))
    clear = sim.screenshot()
    sim.mouse.double_click(60, 30)
    box.checked = True
    sim.mouse.move_to(399, 299)
    assert changes == [True, False]
    assert (sim.screenshot() != clear).any()


def test_a_slider(sim, window):
    changes = []
    slider = window.add(wsbe.Slider(0, 0, 100, changes.append, rect=RECT))
    sim.mouse.drag((120, 30), (390, 250))
    sim.keyboard.tap("left")
    sim.keyboard.tap("home")
    sim.keyboard.tap("left")
    sim.mouse.move_to(120, 30)
    sim.mouse.scroll(-1)
    assert (changes[0], changes[-4:], slider.value) == (50, [100, 95, 0, 5], 5)


@pytest.mark.parametrize(
    ("keys", "text", "caret", "selected"),
    [
        ("left left x", "one two thrxee", 12, ""),
        ("home delete right backspace backspace", "e two three", 0, ""),
        ("shift+left shift+left", "one two three", 11, "ee"),
        ("shift+left shift+left right", "one two three", 13, ""),
        ("ctrl+left ctrl+shift+left", "one two three", 4, "two "),
        ("home ctrl+right shift+end x", "onex", 4, ""),
        ("ctrl+backspace", "one two ", 8, ""),
        ("ctrl+a", "one two three", 13, "one two three"),
        ("ctrl+shift+left ctrl+x home ctrl+v ctrl+v", "threethreeone two ", 10, ""),
        ("ctrl+q escape f5 delete right", "one two three", 13, ""),
    ],
)
def test_editing_keys(sim, window, keys, text, caret, selected):
    field = window.add(wsbe.TextField("one two three", rect=RECT))
    field.focus()
    for chord in keys.split():
        sim.keyboard.tap(*chord.split("+"))
    assert (field.text, field.caret, field.selected_text) == (text, caret, selected)


def test_the_mouse_places_the_caret_and_selects(sim, window):
    field = window.add(wsbe.TextField("one two three", rect=RECT))
    x = [28 + wsbe.font().width(field.text[:n]) for n in range(14)]
    sim.mouse.drag((x[2] + 1, 30), (x[6] - 1, 150))
    assert field.selected_text == "e tw"
    sim.mouse.double_click(x[5], 30)
    assert field.selected_text == "two"


def test_a_long_text_scrolls_to_keep_the_caret_in_sight(sim, window):
    submitted = []
    field = window.add(wsbe.TextField(on_submit=submitted.append, rect=RECT))
    field.focus()
    sim.keyboard.type("m" * 60 + " Ångström\n")
    sim.mouse.click(215, 30)
    assert (submitted, field.caret) == (["m" * 60 + " Ångström"], 69)
    assert (sim.screenshot()[20:48, 221:300] == sim.screenshot()[100, 100]).all()


@pytest.mark.parametrize("text", ["É", "E\u0301", "ñ", "ç", "Å", "ß", "g"])
def test_a_glyph_is_what_pillow_draws(sim, window, text):
    import font_roboto

    window.color = 0
    window.add(wsbe.Label(text, color=0xFFFFFF, rect=RECT))
    picture = Image.new("L", (40, 40))
    face = ImageFont.truetype(font_roboto.Roboto, 14, layout_engine=ImageFont.Layout.BASIC)
    ImageDraw.Draw(picture).text((10, 10), text.replace("E\u0301", "É"), 255, face)
    ours = Image.fromarray(sim.screenshot()[:100, :100, 0])
    np.testing.assert_array_equal(ours.crop(ours.getbbox()), picture.crop(picture.getbbox()))


def test_a_label_that_changes_redraws_only_itself(sim, window):
    label, below = wsbe.Label("short"), Probe((0, 0, 10, 10))
    window.add(Column(label, below))
    touched, _ = pixels_touched(sim, lambda: setattr(label, "text", "much longer " * 20))
    assert touched.sum() == touched[label.screen_rect.slices].sum() > 0
    assert below.paints == 1


def test_rows_and_columns_share_out_their_room(window):
    fixed, one, three, wide = (Probe((0, 0, width, 20)) for width in (30, 0, 0, 250))
    last = Probe((0, 0, 0, 0))
    row = Row(fixed, stretched(one), stretched(three, 3), gap=5)
    window.add(Column(row, stretched(Row(stretched(wide), stretched(last), gap=0)), padding=10))
    assert [probe.screen_rect for probe in (fixed, one, three, wide, last)] == [
        (10, 10, 30, 20),
        (45, 10, 60, 20),
        (110, 10, 180, 20),
        (10, 38, 250, 152),
        (260, 38, 30, 152),
    ]
    fixed.remove()
    row.add(Probe((0, 0, 70, 50)))
    window.resize(400, 100)
    assert (one.screen_rect, last.screen_rect) == ((10, 10, 75, 50), (260, 68, 130, 22))


def test_a_label_in_a_button_is_the_button(sim, window):
    calls = []
    button = window.add(wsbe.Pressable(lambda: calls.append("outer"), RECT))
    button.paint = lambda painter: painter.fill((0, 0, 200, 28), 0xFFFFFF)
    inner = wsbe.Button("x", lambda: calls.append("inner"))
    button.add(Row(stretched(wsbe.Label("hello there")), inner))
    sim.mouse.drag((150, 30), (30, 34))
    assert button.hovered
    sim.mouse.click(*inner.screen_rect.center)
    assert calls == ["outer", "inner"]


def test_a_handler_may_tidy_what_is_typed(sim, window):
    field = window.add(wsbe.TextField("world", lambda text: setattr(field, "text", text.upper())))
    field.focus()
    sim.keyboard.tap("home")
    sim.keyboard.type("ab")
    sim.keyboard.press("shift")
    sim.mouse.click(250, 30)
    assert (field.text, field.selected_text) == ("ABWORLD", "WORLD")


@pytest.mark.parametrize(
    ("make", "attribute", "value"),
    [
        (wsbe.Canvas, "color", 0xFF),
        (lambda: wsbe.Slider(1), "maximum", 10),
        (lambda: wsbe.Label("a"), "color", 0xFF),
        (lambda: wsbe.Button("a"), "text", 42),
    ],
)
def test_setting_state_redraws(sim, window, make, attribute, value):
    widget = window.add(make())
    before = sim.screenshot()
    setattr(widget, attribute, value)
    assert (sim.screenshot() != before).any()
    assert_equals_repaint(sim)


def test_fractions_and_numpys_numbers_are_pixels_too():
    def picture(number):
        sim = wsbe.Simulator("400x300x32", pointer=np.array([200, 200]))
        window = plain_window(sim, *map(number, (10, 20, 250, 200)))
        window.move_to(number(30), number(40))
        sim.mouse.move_by(number(100), number(0))
        painter = window.content.draw()
        painter.circle(number(50), number(50), number(20), 0xFF)
        painter.text([*map(number, (0, 0, 90, 30))], "text")
        painter.image(np.full((5, 5), 0xFF00, np.uint32), number(100), number(100))
        assert sim.desktop.window_at(number(30), number(40)) is window
        return sim.screenshot()

    np.testing.assert_array_equal(picture(float), picture(int))
    np.testing.assert_array_equal(picture(np.uint8), picture(int))
