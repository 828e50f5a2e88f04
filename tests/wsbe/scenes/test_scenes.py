import random

import pytest

import wsbe
from tests.probes import assert_equals_repaint, pixels_touched
from wsbe.scenes import BUILT_IN

KEYS = "tab tab enter space escape backspace delete left right up down home end a c v x 1 0 / = ."
MODIFIERS = ["shift", "ctrl", "alt", "ralt"]


def aim(sim, rng):
    """A point on some element, as blind luck would seldom find the small ones."""
    windows = [window for window in sim.desktop.stack.windows if window.visible]
    if windows and rng.random() < 0.8:
        window = rng.choice([*windows, *windows[-1:] * len(windows)])
        elements = [each for each in window.walk() if isinstance(each, wsbe.Element)]
        x, y, width, height = rng.choice(elements).screen_rect
        return x + rng.randint(0, width), y + rng.randint(0, height)
    return rng.randint(-40, sim.desktop.width + 40), rng.randint(-40, sim.desktop.height + 40)


def act(sim, rng):
    mouse, keyboard = sim.mouse, sim.keyboard
    button = rng.choice(["left"] * 6 + ["right", "middle", "back"])
    actions = [
        lambda: mouse.move_to(*aim(sim, rng)),
        lambda: mouse.move_by(rng.randint(-9, 9), rng.randint(-9, 9)),
        lambda: mouse.click(*aim(sim, rng), button),
        lambda: mouse.double_click(),
        lambda: mouse.drag(aim(sim, rng), aim(sim, rng), button, rng.randint(1, 4)),
        lambda: (mouse.press if rng.random() < 0.2 else mouse.release)(button),
        lambda: [mouse.release(each) for each in ("left", "right", "middle")],
        lambda: mouse.scroll(rng.randint(-2, 2), rng.randint(-1, 1)),
        lambda: keyboard.tap(rng.choice(KEYS.split())),
        lambda: keyboard.tap(rng.choice(MODIFIERS), rng.choice(KEYS.split())),
        lambda: sim.wait(rng.random()),
    ]
    if rng.random() < 0.01:
        sim.feed(rng.randbytes(7) + b"\xaa\x00" * 2)
    rng.choice(actions)()


@pytest.mark.parametrize("scene", BUILT_IN)
@pytest.mark.parametrize(
    ("mode", "actions"),
    [("640x480x16", 2000), pytest.param("1280x720x32", 10000, marks=pytest.mark.full)],
)
def test_random_use_raises_nothing_and_equals_a_repaint(scene, mode, actions):
    sim, rng = wsbe.Simulator(mode, scene), random.Random(f"{scene} {mode}")
    for done in range(actions):
        act(sim, rng)
        if done % 10 == 0:
            assert_equals_repaint(sim)


@pytest.mark.parametrize("scene", BUILT_IN)
def test_a_desktop_left_alone_writes_no_pixel(scene):
    sim = wsbe.Simulator(scene=scene)
    touched, counted = pixels_touched(sim, lambda: (sim.wait(0.9), sim.feed(b"\x08\x00\x00")))
    assert touched.sum() == counted == 0


@pytest.mark.parametrize("scene", BUILT_IN)
@pytest.mark.parametrize("mode", ["1x1x15", "320x200x24", "1920x1080x32"])
def test_every_scene_runs_in_any_mode(scene, mode):
    sim, rng = wsbe.Simulator(mode, scene), random.Random(mode)
    for _ in range(50):
        act(sim, rng)
    assert_equals_repaint(sim)


def test_stress_has_thirty_windows():
    assert len(wsbe.Simulator(scene="stress").desktop.windows) == 30


def test_a_scene_file(tmp_path):
    path = tmp_path / "my scene.py"
    source = "def build(desktop):\r\n    desktop.create_window(1, 2, 200, 90, title='Ça')\r\n"
    path.write_bytes(source.encode("utf-8-sig"))
    assert [window.title for window in wsbe.Simulator(scene=path).desktop.windows] == ["Ça"]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\n", r"scene\.py: a scene needs a function build"),
        ("\ndef build(:\n", r"scene\.py:2: SyntaxError"),
        ("def build(desktop):\n\n    1 / 0\n", r"scene\.py:3: ZeroDivisionError"),
        ("def build(d):\n    d.create_window(0, 0, -1, 5)\n", r"scene\.py:2: .*at least 1 pixel"),
    ],
)
def test_a_bad_scene_file_names_the_line(tmp_path, source, message):
    (tmp_path / "scene.py").write_text(source)
    with pytest.raises(wsbe.InputError, match=message):
        wsbe.Simulator(scene=tmp_path / "scene.py")
