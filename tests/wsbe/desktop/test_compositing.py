"""Random stacks of windows, against the numpy painter."""

from functools import cache

import numpy as np
import pytest

import wsbe
from tests.support.painter import FORMATS, Sheet, as_bytes, channels, paint, random_picture
from tests.support.watching import pixels_touched

WIDTH, HEIGHT = 203, 141
BACKGROUND = 0x3399FF
MARGIN = 24
SIZES = [(1, 1), (3, 90), (17, 9), (40, 40), (75, 50), (260, 30)]


@cache
def holed(width, height):
    x, y = np.meshgrid(np.arange(width), np.arange(height))
    return (x // 7 + y // 5) % 3 != 1


@cache
def shadow_of(width, height, shaped):
    """A shadow is black, so what it takes from a white screen is its alpha."""
    sim = wsbe.Simulator(f"{width + 2 * MARGIN}x{height + 2 * MARGIN}")
    sim.desktop.set_background(0xFFFFFF)
    sim.desktop.cursor = wsbe.Cursor(lambda: np.zeros((1, 1), np.uint32))
    shape = holed(width, height) if shaped else None
    sim.desktop.create_window(
        MARGIN, MARGIN, width, height, 0xFFFFFF, decorated=False, shape=shape, shadow=True
    )
    return 255 - sim.screenshot()[..., 0].astype(np.int64)


class Model:
    """Does everything twice: to a simulator, and to a list of sheets."""

    def __init__(self, seed, depth, order, fancy):
        self.rng, self.format, self.fancy = np.random.default_rng(seed), (depth, order), fancy
        pitch = WIDTH * ((depth + 7) // 8) + int(self.rng.choice([0, 1, 64]))
        self.sim = wsbe.Simulator(f"{WIDTH}x{HEIGHT}x{depth}", pitch=pitch, order=order)
        self.sim.desktop.set_background(BACKGROUND)
        self.cursor = random_picture(self.rng, 11, 13)
        self.sim.desktop.cursor = wsbe.Cursor(lambda: self.cursor, (3, 4))
        self.sheets = []

    def point(self):
        return int(self.rng.integers(-60, WIDTH + 20)), int(self.rng.integers(-60, HEIGHT + 20))

    def chance(self, odds):
        return self.fancy and self.rng.random() < odds

    def create(self):
        (x, y), (width, height) = self.point(), SIZES[self.rng.integers(len(SIZES))]
        color, shaped, shadow = int(self.rng.integers(1 << 24)), self.chance(0.3), self.chance(0.3)
        inside = holed(width, height) if shaped else np.ones((height, width), bool)
        opacity = int(self.rng.integers(256)) if self.chance(0.3) else 255
        window = self.sim.desktop.create_window(
            *(x, y, width, height, color),
            decorated=False,
            shape=inside if shaped else None,
            shadow=shadow,
            opacity=opacity / 255,
        )
        colors = np.full((height, width), color)
        if self.rng.random() < 0.3:
            window.pixels[...] = colors = self.rng.integers(0, 1 << 24, (height, width))
        takes_input = np.pad(inside, MARGIN)
        argb = np.zeros((*takes_input.shape, 4), np.int64)
        if shadow:
            argb[..., 0] = shadow_of(width, height, shaped)
        argb[takes_input] = channels(colors | 0xFF << 24)[inside]
        self.sheets.append(Sheet(x - MARGIN, y - MARGIN, argb, takes_input, window, opacity))

    def change(self):
        if not self.sheets or self.rng.random() < 0.15:
            self.create()
            return
        sheet = self.sheets[self.rng.choice([-1, self.rng.integers(len(self.sheets))])]
        window = sheet.owner
        match self.rng.choice(["nudge", "jump", "raise", "close", "point"]):
            case "nudge":
                dx, dy = map(int, self.rng.integers(-4, 5, 2))
                window.move_to(window.x + dx, window.y + dy)
            case "jump":
                window.move_to(*self.point())
            case "raise":
                window.raise_()
                self.sheets.append(self.sheets.pop(self.sheets.index(sheet)))
            case "close":
                window.close()
                self.sheets.remove(sheet)
            case "point":
                self.sim.mouse.move_to(*self.point())
        sheet.x, sheet.y = window.x - MARGIN, window.y - MARGIN

    def check(self, points):
        x, y = self.sim.pointer
        cursor = Sheet(x - 3, y - 4, channels(self.cursor), np.zeros(self.cursor.shape, bool))
        frame, owners = paint(WIDTH, HEIGHT, BACKGROUND, [*self.sheets, cursor])
        np.testing.assert_array_equal(self.sim.framebuffer.pixels, as_bytes(frame, *self.format))
        for x, y in self.rng.integers(0, (WIDTH, HEIGHT), (points, 2)).tolist():
            assert self.sim.desktop.window_at(x, y) is owners[y, x]
        assert self.sim.desktop.windows == [sheet.owner for sheet in self.sheets]


@pytest.mark.parametrize("fancy", [False, True], ids=["plain", "shadows-holes-translucency"])
@pytest.mark.parametrize(
    ("depth", "order", "windows", "rounds"),
    [(*each, *size) for each in FORMATS for size in [(2, 12), (30, 6)]]
    + [(16, "rgb", 1000, 2), (32, "bgr", 1000, 2)],  # The cutting is the same in any format.
)
def test_frames_and_hits_equal_the_painters(depth, order, windows, rounds, fancy):
    model = Model([depth, order == "rgb", windows], depth, order, fancy)
    for _ in range(windows):
        model.create()
    for _ in range(rounds):
        # Up to more changes between two frames than the damage list holds.
        for _ in range(model.rng.choice([1, 1, 3, 90])):
            model.change()
        model.check(points=400)


@pytest.mark.parametrize(("depth", "order"), FORMATS)
def test_the_count_of_pixels_written_is_what_poison_shows(depth, order):
    model = Model([depth, 7], depth, order, fancy=True)
    for _ in range(20):
        model.create()
    for _ in range(40):
        frames = model.sim.frames
        touched, counted = pixels_touched(model.sim, model.change)
        if model.sim.frames - frames <= 1:
            # A new pixel may equal the poison by chance, in one case of 65,536 at worst.
            assert 0 <= counted - touched.sum() <= 1 + counted // 5000
    model.check(points=0)


def test_a_crowd_on_a_large_screen():
    rng = np.random.default_rng(5)
    sim, sheets = wsbe.Simulator("1024x768x32", pointer=(1023, 767)), []
    sim.desktop.set_background(BACKGROUND)
    for x, y, color in rng.integers((-9, -9, 0), (990, 730, 1 << 24), (3000, 3)).tolist():
        window = sim.desktop.create_window(x, y, 19, 13, color, decorated=False)
        argb = channels(np.full((13, 19), color | 0xFF << 24))
        sheets.append(Sheet(x, y, argb, np.ones((13, 19), bool), window))
    frame, _ = paint(1024, 768, BACKGROUND, sheets)
    np.testing.assert_array_equal(sim.screenshot()[:760], frame[:760])
    # Large damage, and then small damage elsewhere, in one frame.
    sim.desktop.create_window(0, 0, 700, 600, 0, decorated=False).close()
    sheets[0].owner.move_to(900, 700)
    sheets[0].x, sheets[0].y = 900, 700
    frame, _ = paint(1024, 768, BACKGROUND, sheets)
    np.testing.assert_array_equal(sim.screenshot()[:760], frame[:760])


@pytest.mark.parametrize("far", [-(2**31), -(2**31) + 50, 2**30, 2**31 - 50, 2**31 - 1])
@pytest.mark.parametrize("decorated", [False, True])
def test_a_window_far_off_screen_leaves_no_trace_and_comes_back(far, decorated):
    sim = wsbe.Simulator("320x200x32")
    empty = sim.screenshot()
    window = sim.desktop.create_window(10, 10, 150, 100, 0xFF0000, decorated=decorated)
    shown = sim.screenshot()
    for x, y in [(far, 10), (10, far), (far, far)]:
        window.move_to(x, y)
        np.testing.assert_array_equal(sim.screenshot(), empty)
        assert sim.desktop.window_at(60, 60) is None
    window.move_to(10, 10)
    np.testing.assert_array_equal(sim.screenshot(), shown)
