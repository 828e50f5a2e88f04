import json

import pytest

import wsbe
from tests.support.tools import run_wsbe
from wsbe.traces.formats.chunk import Chunk, Device

OFF_AND_BACK = "x,y,buttons\n500,400,0\n1500,900,0\n-300,20,0\n500,400,0\n500,400,1\n500,400,0\n"


def test_a_click_lands_where_the_table_says_after_leaving_the_screen(tmp_path):
    (tmp_path / "a.csv").write_text(OFF_AND_BACK)
    run_wsbe("trace", "convert", "a.csv", "a.wsbe", cwd=tmp_path)
    for name in ("a.csv", "a.wsbe"):
        result = run_wsbe("replay", name, "--scene", "empty", "--json", cwd=tmp_path)
        assert json.loads(result.stdout)["pointer"] == [500, 400]
        assert "leaves the 1024x768 screen" in result.stderr


def test_python_ends_where_the_command_line_does(tmp_path):
    (tmp_path / "a.csv").write_text(OFF_AND_BACK)
    sim, clicks = wsbe.Simulator(), []
    sim.desktop.input.mouse_listeners.add(clicks.append)
    with pytest.warns(UserWarning, match="leaves the 1024x768 screen"):
        sim.replay(tmp_path / "a.csv")
    assert [(e.x, e.y) for e in clicks if isinstance(e, wsbe.Click)] == [(500, 400)]


def test_plain_motion_is_still_lost_at_an_edge():
    sim = wsbe.Simulator("64x48", pointer=(60, 0))
    sim.play(Chunk(Device.MOUSE, bytes.fromhex("08 20 00 18 e0 00")))
    assert sim.pointer == (31, 0)
