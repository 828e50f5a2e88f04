# ruff: noqa: F811
"""What a client draws, and what the screen then shows."""

import threading
from random import Random

import numpy as np
import pytest

import wsbe
from tests.support.serving import served, serving  # noqa: F401
from wsbe import InputError, Rect
from wsbe.client import Disconnected, Resize, connect

INSIDE = (4, 30)


def noise(seed, shape):
    return np.random.default_rng(seed).integers(0, 1 << 32, shape, np.uint32)


@pytest.mark.parametrize(("decorated", "corner"), [(True, INSIDE), (False, (0, 0))])
def test_presented_pixels_are_shown_whatever_their_alpha(served, decorated, corner):
    window = served.connect().create_window(20, 30, 200, 100, "Mine", decorated)
    assert (window.pixels.shape, window.pixels.dtype) == ((100, 200), np.uint32)
    for seed in range(3):
        window.pixels[:] = frame = noise(seed, (100, 200))
        window.present()
        served.sim.pump()
        assert (served.colors(20 + corner[0], 30 + corner[1], 200, 100) == frame & 0xFFFFFF).all()
    (shown,) = served.sim.desktop.windows
    assert (shown.title, shown.x, shown.y, shown.decorated) == ("Mine", 20, 30, decorated)


@pytest.mark.parametrize("decorated", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_the_screen_equals_that_of_a_plain_window_given_only_the_presents(decorated, seed):
    """The client scribbles after every present, and the desktop does all it can to the window."""
    random, mode = Random(seed), "400x300x32"
    reference = wsbe.Simulator(mode)
    with serving(mode=mode) as served:
        client = served.connect()
        window = client.create_window(20, 20, 200, 120, "w", decorated)
        shown = served.sim.desktop.windows[0]
        plain = reference.desktop.create_window(*shown.rect, title="w", decorated=decorated)
        covers = [s.desktop.create_window(90, 60, 150, 90) for s in (served.sim, reference)]
        sides = list(zip((served.sim, reference), (shown, plain), covers, strict=True))

        def present(area):
            window.pixels[:] = frame = noise(random.randrange(99), window.pixels.shape)
            window.present(area)
            visible = area.intersect(plain.content.bounds).slices
            plain.pixels[visible] = frame[visible]
            window.pixels[:] = 0xFF00FF

        present(plain.content.bounds)
        for _ in range(120):
            x, y, opacity = random.randrange(-20, 150), random.randrange(-20, 99), random.random()
            change = random.choice(
                [
                    lambda _, w, __: w.move_to(x, y),  # noqa: B023
                    lambda _, w, __: w.raise_(),
                    lambda _, w, __: w.minimize(),
                    lambda _, w, __: w.resize(200 + x, 120 + y),  # noqa: B023
                    lambda _, w, __: decorated and w.toggle_maximized(),
                    lambda _, w, __: setattr(w, "opacity", min(1, 3 * opacity)),  # noqa: B023
                    lambda _, __, cover: cover.raise_(),
                    lambda sim, _, __: sim.desktop.repaint(),
                    *[None] * 8,
                ]
            )
            for side in sides if change else ():
                change(*side)
            if any(isinstance(event, Resize) for event in list(client.events())):
                present(plain.content.bounds)
            elif not change:
                present(Rect(x, y, random.randrange(150), random.randrange(150)))
            if random.random() < 0.7:
                assert np.array_equal(served.sim.screenshot(), reference.screenshot())


def test_the_last_frame_stays_until_the_client_has_drawn_for_its_new_size(served):
    client = served.connect()
    window = client.create_window(0, 0, 200, 100)
    for seed in range(2):
        window.pixels[:] = frame = noise(seed, (100, 200)) & 0xFFFFFF
        window.present()
        served.sim.pump()
    served.sim.mouse.drag((205, 125), (170, 90))
    served.sim.mouse.drag((170, 90), (305, 175), steps=10)
    (resize,) = [event for event in client.events() if isinstance(event, Resize)]
    assert (resize.width, resize.height) == (window.width, window.height) == (300, 150)
    assert (window.pixels[:100, :200] == frame).all()
    window.pixels[:] = 0x123456
    served.sim.desktop.repaint()
    assert (served.colors(*INSIDE, 200, 100) == frame).all()
    window.present()
    assert (served.colors(*INSIDE, 290, 140) == 0x123456).all()


def test_an_element_that_a_script_adds_stays_above_the_presents(served):
    window = served.connect().create_window(0, 0, 50, 50, decorated=False)
    served.sim.desktop.windows[0].add(wsbe.Canvas((0, 0, 10, 10), 0x00FF00))
    for color in (1, 2, 3):
        window.pixels[:] = color
        window.present(0, 0, 50, 50)
        assert (served.color_at(5, 5), served.color_at(15, 15)) == (0x00FF00, color)


def test_a_window_is_moved_and_closed_by_its_client(served, capsys):
    client = served.connect()
    first, second = (client.create_window(0, 0, 9, 9, title) for title in "ab")
    second.move_to(-5, 70)
    first.close()
    assert [(w.title, w.x, w.y) for w in served.sim.desktop.windows] == [("b", -5, 70)]
    with pytest.raises(InputError, match="no window 1"):
        first.present()
    client.close()
    served.sim.pump()
    assert (served.sim.desktop.windows, second.closed, capsys.readouterr().err) == ([], True, "")


def test_a_script_may_keep_the_window_of_a_client_that_has_gone(served):
    with served.connect() as client:
        client.create_window(0, 0, 200, 99).present()
    (shown,) = served.sim.desktop.windows
    served.sim.pump()
    shown.resize(300, 200)
    shown.maximize()
    shown.content.invalidate()
    assert (shown.closed, served.sim.desktop.window_at(50, 50)) == (True, None)


def test_a_title_stays_text(served):
    served.connect().create_window(0, 0, 300, 9, "a\x1b[2J\n\u202eé")
    assert served.sim.desktop.windows[0].title == "a [2J  é"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((0, 0, 0, 5), "from 1 to 4096"),
        ((0, 0, 5, 4097), "from 1 to 4096"),
        ((0, 0, 4096, 1025), "at most 4,194,304 pixels"),
        ((0, 0, 5.5, 5), "integer"),
        ((2**31, 0, 5, 5), "32 bits"),
        ((0, -1_000_001, 5, 5), "within ±1,000,000"),
        ((0, 0, 5, 5, "x" * 484), "at most 483"),
        ((0, 0, 5, 5, "a\0"), "NUL"),
    ],
)
def test_a_bad_window_is_refused_and_the_client_goes_on(served, arguments, words):
    client = served.connect()
    with pytest.raises(InputError, match=words):
        client.create_window(*arguments)
    client.create_window(0, 0, 5, 5).present()
    assert len(served.sim.desktop.windows) == 1


def test_a_client_off_linux_is_told_so(served, monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    with pytest.raises(InputError, match="needs Linux"):
        served.connect()


def test_a_missing_or_departed_server_is_reported(served):
    window = served.connect().create_window(0, 0, 5, 5)
    served.sim.close()
    with pytest.raises(Disconnected, match="closed"):
        window.present()
    with pytest.raises(InputError, match="no server there"):
        connect(served.path)


def test_threads_share_a_client_while_the_main_one_pumps(served):
    client, heard = served.connect(), []
    windows = [client.create_window(10 * n, 0, 10, 10, decorated=False) for n in range(3)]

    def animate(window):
        for color in range(1, 101):
            window.pixels[:] = color
            window.present()

    listener = threading.Thread(target=lambda: heard.extend(client.events()), daemon=True)
    painters = [threading.Thread(target=animate, args=[w], daemon=True) for w in windows]
    for thread in (listener, *painters):
        thread.start()
    served.pump_until(lambda: not any(thread.is_alive() for thread in painters))
    assert (served.colors(0, 0, 30, 10) == 100).all()
    served.sim.keyboard.type("x")
    served.pump_until(lambda: heard and getattr(heard[-1], "text", "") == "x")
    client.close()
    served.pump_until(lambda: not listener.is_alive())
