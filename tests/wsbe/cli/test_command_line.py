import pytest

from tests.support.tools import DATA, assert_refused, run_wsbe

TRACE = DATA / "reference" / "drag.ps2"


@pytest.fixture(autouse=True)
def _no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    "command",
    [
        *["", "run", "replay", "guest", "port", "port export"],
        *["trace", "trace info", "trace dump", "trace convert"],
    ],
)
def test_every_help_has_an_example(command):
    result = run_wsbe(*command.split(), "--help")
    assert result.returncode == 0
    assert f"Example: wsbe {command}" in " ".join(result.stdout.split())


@pytest.mark.parametrize("command", ["replay", "boot", "guest"])
def test_only_the_desktop_offers_the_index_view(command):
    assert ("index" in run_wsbe(command, "--help").stdout) == (command == "replay")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--mode", "1024x768x8"], "15, 16, 24 or 32"),
        (["run", "--pitch", "100"], "4096"),
        (["run", "--pitch", "wide"], "--pitch"),
        (["run", "--order", "gbr"], "bgr or rgb"),
        (["run", "--scene", "nope"], "tutorial"),
        (["run", "--overlay", "nope"], "damage"),
        (["run", "--scene", "a\x1b[2Jb\nc"], "\\x1b[2Jb\\nc"),
        (["run", "--colour"], "--colour"),
        (["replay", "missing.ps2"], "missing.ps2"),
        (["fly"], "fly"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    assert_refused(run_wsbe(*arguments), cause)


def test_with_no_display_nothing_is_left_behind(tmp_path):
    result = run_wsbe("run", "--record", "a.wsbe", "--socket", "s", cwd=tmp_path)
    assert_refused(result, "no display")
    assert list(tmp_path.iterdir()) == []


def test_a_handler_that_raises_fails_a_replay_with_its_traceback(tmp_path):
    scene = tmp_path / "scene.py"
    scene.write_text("def build(d):\n    d.input.mouse_listeners.add(lambda e: open('/no/file'))\n")
    result = run_wsbe("replay", TRACE, "--scene", scene)
    assert result.returncode == 1
    assert 'scene.py", line 2' in result.stderr
