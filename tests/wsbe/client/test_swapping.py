# ruff: noqa: F811
"""Frames that are swapped in, and memory that is not shared."""

import struct
from random import Random

import numpy as np
import pytest

from tests.support import wire
from tests.support.serving import served, serving  # noqa: F401
from wsbe import InputError
from wsbe.client import Mouse


@pytest.mark.parametrize("theme", ["default", "classic"])
def test_swapping_shows_what_presenting_does_whatever_happens_to_the_window(theme):
    random, noise = Random(3), np.random.default_rng(3)
    options = {"mode": "320x240x32", "theme": theme, "pointer": (60, 60)}
    with serving(**options) as first, serving(**options) as second:
        clients = first.connect(), second.connect()
        copied = clients[0].create_window(10, 10, 121, 51, "w")
        swapped = clients[1].create_window(10, 10, 121, 51, "w", double_buffered=True)
        deeds = [
            lambda it, n: it.move_to(n - 40, n // 2),
            lambda it, n: it.resize(130 + n, 60 + n),
            lambda it, n: setattr(it, "opacity", 1 if n % 3 else 0.5),
            lambda it, n: setattr(it, "title", str(n)),
            lambda it, n: (it.minimize(), it.activate()),
            lambda it, n: it.invalidate((n, n, 30, 30)),
        ]
        for step in range(150):
            area = np.s_[(y := random.randrange(40)) : y + 30, (x := random.randrange(99)) : x + 40]
            if step % 3:
                copied.pixels[area] = noise.integers(0, 1 << 24, copied.pixels[area].shape)
                swapped.pixels[:] = copied.pixels
                copied.present(x, y, 40, 30)
                (swapped.swap if step % 11 else swapped.present)(x, y, 40, 30)
                swapped.pixels[:] = 0xFF00FF  # What is drawn next must not be seen.
            else:
                deed, number = random.choice(deeds), random.randrange(80)
                for side, client in zip((first, second), clients, strict=True):
                    deed(side.sim.desktop.windows[0], number)
                    list(client.events())
                if step % 2:
                    assert np.array_equal(first.sim.screenshot(), second.sim.screenshot()), step
                swapped.pixels[:] = copied.pixels
                copied.present(), swapped.swap()
            assert np.array_equal(first.sim.screenshot(), second.sim.screenshot()), step


def test_a_swap_copies_nothing_and_repaints_only_its_rectangle(served):
    client = served.connect()
    window = client.create_window(0, 0, 200, 100, decorated=False, double_buffered=True)
    window.swap()
    served.sim.pump()
    shown, before = window.pixels, served.sim.pixels_written
    window.stencil[:] = 7
    window.swap(5, 5, 10, 3)
    assert served.sim.pixels_written - before == 30
    shown[:] = 0x123456
    served.sim.mouse.click(50, 50)
    served.sim.mouse.move_to(600, 400)
    assert served.color_at(52, 55) == 0x123456
    assert {e.stencil for e in client.events() if isinstance(e, Mouse) and e.x == 50} == {7}


def test_one_buffer_cannot_be_swapped(served):
    with pytest.raises(InputError, match="one buffer, and a Swap needs two"):
        served.connect().create_window(0, 0, 9, 9).swap()


def write(client, window, offset, data):
    client.sendall(struct.pack("<HHii", 12 + len(data), wire.WRITE, window, offset) + data)


@pytest.mark.parametrize("offset", [-1, 5997, 2**31 - 1])
def test_pixels_come_inside_messages_but_never_from_outside_the_window(served, offset):
    client = served.wire()
    client.say(wire.MEMORY, 0, 1, 0)
    client.say(wire.CREATE, 1, 0, 0, 100, 10, 0, b"")
    write(client, 1, 0, struct.pack("<I", 0x00FF00) * 1000)
    write(client, 2, 0, b"for no window")
    client.say(wire.PRESENT, 1, 0, 0, 100, 10, 0)
    write(client, 1, 0, bytes(4000))
    served.sim.pump()
    assert [client.answer() for _ in range(3)] == [""] * 3
    served.sim.desktop.repaint()
    assert (served.colors(0, 0, 100, 10) == 0x00FF00).all()
    write(client, 1, offset, bytes(4))
    served.sim.pump()
    assert client.answer() == "it sent Write outside the memory of window 1"
