"""An exported console and terminal show Python's frames."""

import random
import shutil

import pytest

import wsbe
from tests.support.random_hands import WidgetHand
from tests.support.tools import ROOT, need, run_wsbe
from wsbe import port
from wsbe.play.recorder import recording
from wsbe.traces.formats.chunk import Header

SCENE = ROOT / "tests" / "data" / "scenes" / "consoles.py"
MODE = "640x480x32"


class Typist(WidgetHand):
    def gestures(self):
        return [self.type, self.type, self.edit, self.walk, self.scroll, self.pull, self.resize]

    def aim_at(self, *kinds):
        super().aim_at(*kinds, *(["Console", "Terminal"] if "Thumb" not in kinds else []))


@pytest.mark.parametrize(
    ("theme", "gestures", "options"),
    [
        ("default", 70, ["--cflags", "-O0"]),
        pytest.param("default", 700, ["--sanitize"], marks=pytest.mark.full),
        pytest.param("classic", 400, [], marks=pytest.mark.full),
    ],
)
def test_random_input_gives_the_same_frames(theme, gestures, options, tmp_path, monkeypatch):
    need("cc", package="gcc")
    monkeypatch.chdir(tmp_path)
    assert port.export("wk", theme=theme, scene=SCENE, mode=MODE).left_behind == []
    shutil.copy(ROOT / "native/tests/server/consoles_callbacks.c", "wk/scene_callbacks.c")
    with wsbe.Simulator(MODE, SCENE, theme=theme) as sim, (tmp_path / "hand").open("wb") as file:
        hand = Typist(sim, random.Random(gestures))
        with recording(sim, file, Header()):
            for _ in range(gestures):
                hand.do_something()
    design = "--scene", SCENE, "--theme", theme
    python = run_wsbe("replay", "hand", *design, "--mode", MODE, "--frame-hashes", "frames")
    assert python.returncode == 0, python.stderr
    assert len(set((tmp_path / "frames").read_text().splitlines())) > 3 * gestures
    above_kernel = [
        file for start in ("wm", "ui_", "term_", "scene") for file in tmp_path.glob(f"wk/{start}*.c")
    ]
    replay = "--mode", MODE, "--replay", "hand", "--expect", "frames"
    c = run_wsbe("guest", "wk/example/scene.c", *above_kernel, *options, *replay)
    assert c.returncode == 0, c.stderr
