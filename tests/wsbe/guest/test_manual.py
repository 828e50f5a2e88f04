"""docs/hosting.md, followed from top to bottom."""

# ruff: noqa: F811
import re
import shlex
import signal
from pathlib import Path

from tests.support.guests import picture, trace
from tests.support.tools import ROOT, WSBE, run_wsbe
from tests.support.xvfb import eventually, xvfb  # noqa: F401


def blocks(language):
    page = (ROOT / "docs" / "hosting.md").read_text()
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def test_from_gui_c_to_a_regression_test(xvfb):
    Path("gui.c").write_text(blocks("c")[0])
    record, keep, check, faults, all_modes = (shlex.split(line)[1:] for line in blocks("sh"))
    wsbe = xvfb.start(*WSBE, *record, cwd=Path.cwd())
    window = xvfb.window("wsbe guest")
    xvfb.xdotool("mousemove", 500, 380, "mousedown", 1)
    eventually(lambda: tuple(xvfb.screenshot(window)[380, 500]) == (255, 128, 0), "the paint")
    wsbe.send_signal(signal.SIGINT)
    assert wsbe.wait(30) == 0
    assert [run_wsbe(*command).returncode for command in (keep, check, faults)] == [0, 0, 0]
    assert run_wsbe(*all_modes).stdout.startswith(blocks("text")[1])

    Path("gui.c").write_text(blocks("c")[0].replace("0xFF0080FF", "0xFF0081FF"))
    assert run_wsbe(*check).returncode == 1 and list(Path().glob("paint-packet-*.png"))


def test_the_report_of_a_stray_write():
    Path("gui.c").write_text(blocks("c")[0].replace(" && row < height", ""))
    result = run_wsbe("guest", "gui.c", "--replay", trace(["28 00 81"] * 3))
    assert result.stderr == blocks("text")[0]


def test_the_animation():
    Path("gui.c").write_text(blocks("c")[1])
    Path("wait.wsbe").write_text("wsbe-trace 1\n2.0 wait\n")
    run_wsbe("guest", "gui.c", "--replay", "wait.wsbe", "--screenshot", "it.png")
    assert picture("it.png")[0].any(axis=1).sum() == 200


def test_the_animation_runs_in_a_window_with_no_input(xvfb):
    Path("gui.c").write_text(blocks("c")[1])
    wsbe = xvfb.start(*WSBE, "guest", "gui.c", cwd=Path.cwd())
    window = xvfb.window("wsbe guest")
    eventually(lambda: tuple(xvfb.screenshot(window)[0, 30]) == (255, 255, 255), "the line")
    wsbe.send_signal(signal.SIGINT)
    assert wsbe.wait(30) == 0
