"""Dialogs, windows of a fixed size, and the label that wraps in them."""

import textwrap

import numpy as np
import pytest

import wsbe
from tests.support.watching import assert_equals_repaint, plain_window

TEXT = "The quick brown fox jumps over a dog_that_is_too_long_for_any_line and rests."


@pytest.fixture
def sim():
    return wsbe.Simulator("640x480x32", pointer=(639, 479))


@pytest.mark.parametrize(("key", "answers"), [("enter", ["yes"]), ("escape", [])])
def test_a_key_answers_a_dialog_that_has_just_opened(key, answers, sim):
    given = []
    buttons = {"No": lambda: given.append("no"), "Yes": lambda: given.append("yes")}
    dialog = wsbe.open_dialog(sim.desktop, "Sure?", TEXT, buttons)
    assert dialog.rect.center == (320, 240)
    sim.keyboard.tap(key)
    assert dialog.closed and given == answers


def test_the_enter_that_opens_a_dialog_does_not_answer_it_while_it_is_held(sim):
    window = plain_window(sim, 0, 0, 200, 100)
    window.add(wsbe.Button("Ask", lambda: wsbe.open_dialog(sim.desktop, "", ""))).focus()
    sim.system.take_key(b"\x1c\x1c\x1c")
    assert sim.desktop.modal


def test_a_window_of_a_fixed_size_keeps_it_whatever_the_hand_does(sim):
    window = sim.desktop.create_window(100, 100, 200, 150, resizable=False)
    sim.mouse.drag((298, 200), (400, 200))
    sim.mouse.click(150, 110)
    sim.mouse.click()
    sim.mouse.drag((150, 110), (0, 200))
    assert window.rect[2:] == (200, 150) and window.x < 0
    with pytest.raises(wsbe.InputError, match="cannot be hit"):
        sim.mouse.click(window.find("maximize"))
    window.resize(300, 200)
    assert window.rect[2:] == (300, 200)


@pytest.mark.parametrize("columns", [12, 20, 33])
def test_a_label_wraps_as_textwrap_does_and_its_column_makes_room(columns):
    text = TEXT.replace("_that_is_too_long_for_any_line", "")

    def shown(make_labels):
        sim = wsbe.Simulator("640x480x32", theme="classic", pointer=(639, 479))
        window = plain_window(sim, 0, 0, 500, 300)
        window.add(wsbe.Column(*make_labels(), wsbe.Button("Under"), gap=0))
        sim.screenshot()
        window.resize(8 * columns + 2, 300)
        assert_equals_repaint(sim)
        return sim.screenshot()

    wrapped = shown(lambda: [wsbe.Label(text, wrap=True)])
    assert np.array_equal(wrapped, shown(lambda: map(wsbe.Label, textwrap.wrap(text, columns))))
