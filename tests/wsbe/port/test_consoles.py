"""An exported console and terminal show Python's frames."""

import random
import shutil

import pytest

import wsbe
from tests.support.random_hands import WidgetHand
from tests.support.toolchains import STRICT, run
from tests.support.tools import ROOT, need, run_wsbe
from wsbe import port
from wsbe.play.recorder import recording
from wsbe.traces.formats.chunk import Header

SCENE = ROOT / "tests" / "data" / "scenes" / "consoles.py"
CALLBACKS = ROOT / "native" / "tests" / "server" / "consoles_callbacks.c"
MODE = "640x480x32"


class Typist(WidgetHand):
    def gestures(self):
        return [self.type, self.type, self.edit, self.walk, self.scroll, self.pull, self.resize]

    def aim_at(self, *kinds):
        super().aim_at(*kinds, *(["Console", "Terminal"] if "Thumb" not in kinds else []))


def test_a_later_export_keeps_the_server_and_brings_a_scenes_consoles(tmp_path):
    need("cc", package="gcc")
    port.export(tmp_path, example=False, theme="classic")
    assert not list(tmp_path.glob("term*"))
    with pytest.raises(wsbe.InputError, match="which the programs need: give --theme too"):
        port.export(tmp_path, server=True)
    exported = port.export(tmp_path, theme="classic", scene=SCENE, server=True)
    assert (exported.left_behind, exported.to_fill_in) == ([], ["on_enter", "on_echo"])
    assert port.export(tmp_path) == ([], [], [])
    run("cc", *STRICT, "-fsyntax-only", f"-I{tmp_path}", tmp_path / "scene.c", CALLBACKS)
    assert (
        'A line that is too long to fit in one row of it.\\n"' in (tmp_path / "scene.c").read_text()
    )


@pytest.mark.full
@pytest.mark.parametrize(
    ("theme", "gestures", "options"), [("default", 700, ["--sanitize"]), ("classic", 400, [])]
)
def test_random_input_gives_the_same_frames(theme, gestures, options, tmp_path, monkeypatch):
    need("cc", package="gcc")
    monkeypatch.chdir(tmp_path)
    assert port.export("wk", theme=theme, scene=SCENE, mode=MODE).left_behind == []
    shutil.copy(CALLBACKS, "wk/scene_callbacks.c")
    with wsbe.Simulator(MODE, SCENE, theme=theme) as sim, (tmp_path / "hand").open("wb") as file:
        hand = Typist(sim, random.Random(gestures))
        with recording(sim, file, Header()):
            for _ in range(gestures):
                hand.do_something()
    design = "--scene", SCENE, "--theme", theme
    python = run_wsbe("replay", "hand", *design, "--mode", MODE, "--frame-hashes", "frames")
    assert python.returncode == 0, python.stderr
    assert len(set((tmp_path / "frames").read_text().splitlines())) > 3 * gestures
    starts = "wm", "ui_", "term_", "scene"
    above_kernel = [c for c in tmp_path.glob("wk/*.c") if c.name.startswith(starts)]
    replay = "--mode", MODE, "--replay", "hand", "--expect", "frames"
    c = run_wsbe("guest", "wk/example/scene.c", *above_kernel, *options, *replay)
    assert c.returncode == 0, c.stderr
