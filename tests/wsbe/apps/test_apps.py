import math

import pytest

import wsbe
from wsbe.apps import calculator, clock, paint, widgets


@pytest.fixture
def sim():
    return wsbe.Simulator("640x480x32", pointer=(639, 479))


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("12+30=", "42"),
        ("2*3-10\n", "-4"),
        ("0.1+0.2=", "0.3"),
        ("1/3=", "0.3333333333"),
        ("1/0=", "Error"),
        ("0/0=7+1=", "8"),
        ("5+*2=", "10"),
        ("1..5", "1.5"),
        ("007", "7"),
        ("100*50%=", "50"),
        ("9+1c2=", "2"),
        ("2+2=5", "5"),
        ("1234567890123", "1234567890"),
        ("999999*9999999=", "9.999989e+12"),
        ("1/300000000=", "3.333333333e-9"),
        ("1000000*1234567=/1000000=", "1234567"),
        ("hello", "0"),
    ],
)
def test_the_calculator_from_the_keyboard(sim, keys, shown):
    window = calculator.open_window(sim.desktop, 0, 0)
    sim.keyboard.type(keys)
    assert window.find("display").text == shown


def test_the_calculator_from_buttons_and_keys_at_once(sim):
    window = calculator.open_window(sim.desktop, 0, 0)
    for key in ["7", "±", "8", "9", "Del", "×"]:
        sim.mouse.click(*window.find(key).screen_rect.center)
    sim.keyboard.type("6\n")
    assert window.find("display").text == "-468"


def test_paint_draws_erases_and_clears(sim):
    window = paint.open_window(sim.desktop, 0, 0)

    def is_red(x, y):
        sim.mouse.move_to(639, 479)
        return sim.screenshot()[y, x].tolist() == [0xE5, 0x48, 0x4D]

    sim.mouse.click(*window.find("red").screen_rect.center)
    sim.mouse.drag((50, 150), (600, 150))
    sim.mouse.drag((200, 100), (200, 200), "right")
    assert [is_red(x, 150) for x in (40, 50, 130, 200, 380, 420)] == [0, 1, 1, 0, 1, 0]
    sim.mouse.click(*window.find("Clear").screen_rect.center)
    assert not is_red(130, 150)


def test_the_clock_is_round_and_ticks_on_the_inputs_time(sim):
    window = clock.open_window(sim.desktop, 0, 0)
    assert sim.desktop.window_at(15, 15) is None
    for wait, seconds in [(0, 37), (8, 45), (30, 15)]:
        sim.wait(wait)
        angle = seconds * math.tau / 60
        x, y = int(80 + 55 * math.sin(angle)), int(80 - 55 * math.cos(angle))
        red, green, _ = sim.screenshot()[y, x].tolist()
        assert red - green > 60
    sim.mouse.click(*window.find("close").screen_rect.center)
    sim.wait(2)
    assert (window.closed, sim.system.next_wake) == (True, None)


def test_the_widgets_are_wired_together(sim):
    window = widgets.open_window(sim.desktop, 0, 0)
    sim.keyboard.type("\tZoë\t \t")
    sim.keyboard.tap("home")
    assert window.find("greeting").text == "HELLO, ZOË!"
    assert window.opacity == pytest.approx(0.3, abs=0.01)
    sim.keyboard.type("\t\n")
    assert (window.find("greeting").text, window.opacity) == ("Hello, world", 1)
