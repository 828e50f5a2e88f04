"""Whatever is passed for a number, the call works or raises InputError. No later frame fails."""

import math
from itertools import product

import numpy as np
import pytest

import wsbe

ODD = [math.nan, math.inf, 1e30, 2**40, -(2**40), -1, 0, 2.5, "3", None, np.uint8(200), (1, 2)]
PICTURE = np.full((4, 4), 0xFF112233, np.uint32)


def painter(window):
    return window.add(wsbe.Canvas()).draw()


def slider_with(name):
    return lambda it, value: setattr(it.add(wsbe.Slider()), name, value), [1]


CALLS = {
    "gradient": (lambda it, *a: it.desktop.set_background(0, wsbe.gradient(*a)), [9, 9, 1, 2]),
    "image": (lambda it, x, y: painter(it).image(PICTURE, x, y, blend=True), [1, 1]),
    "shape": (lambda it, *a: painter(it).shape(PICTURE > 0, *a), [1, 1, 5, 0.5]),
    "stretch": (lambda it, *a: painter(it).stretch(a, PICTURE, (1, 1, 1, 1)), [1, 1, 9, 9]),
    "circle": (lambda it, *a: painter(it).circle(*a, 0), [3.0, 3.0, 2.0]),
    "line": (lambda it, width: painter(it).line([(0, 0), (5, 5)], 0, width), [1]),
    "cursor": (lambda it, *a: setattr(it, "cursor", wsbe.Cursor(lambda: PICTURE, a)), [1, 1]),
    "slider": (lambda it, *a: it.add(wsbe.Slider(*a)), [1, 0, 5]),
    **{name: slider_with(name) for name in ("value", "minimum", "maximum")},
    "label": (lambda it, size: it.add(wsbe.Label("x", size=size)), [12]),
    "share": (lambda it, share: it.add(wsbe.Row(wsbe.stretched(wsbe.Label(), share))), [1]),
    "scroll": (lambda it, *a: it.add(wsbe.ListView("abcdef")).scroll_by(*a), [1, 1]),
    "timer": (lambda it, seconds: it.desktop.timers.after(seconds, int), [1]),
    "disc": (lambda it, size: wsbe.shapes.disc(size), [9]),
    "shortened": (lambda it, width: wsbe.font().shortened("hello", width), [9]),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_call_works_or_is_refused_at_once(name):
    call, usual = CALLS[name]
    for position, odd in product(range(len(usual)), ODD):
        sim = wsbe.Simulator("32x32x32")
        window = sim.desktop.create_window(0, 0, 32, 32, decorated=False)
        try:
            call(window, *usual[:position], odd, *usual[position + 1 :])
        except wsbe.InputError as error:
            assert not hasattr(error, "__notes__")
        sim.mouse.click(16, 16)
        sim.screenshot()
