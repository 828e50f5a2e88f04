"""`--expect` fails whenever the screen is wrong, and passes what the first release wrote."""

import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

import wsbe
from tests.support.tools import DATA, ROOT, assert_refused, run_wsbe

RELEASED = DATA / "released"
GUESTS = ROOT / "native" / "tests" / "guests"
SCENE = """
def build(desktop):
    window = desktop.create_window(0, 0, 8, 8, 0xFF0000, decorated=False)
    desktop.input.key_listeners.add(lambda event: window.move_to(window.x + {key}, window.y))
    desktop.timers.every(0.25, lambda: window.move_to(window.x, window.y + {tick}))
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def replay(lines, *options, key=1, tick=1):
    """Replay on a scene whose window moves right at each key, and down four times a second."""
    Path("scene.py").write_text(SCENE.format(key=key, tick=tick))
    Path("a.wsbe").write_text("\n".join(["wsbe-trace 1", "mode 64x48", *lines, ""]))
    return run_wsbe("replay", "a.wsbe", "--scene", "scene.py", *options)


def test_each_key_and_the_end_get_the_hash_of_their_frame():
    replay(["mouse 08 01 00", "keyboard 02 82 e0 48", "1.0 wait"], "--frame-hashes", "gold")
    sim, expected = wsbe.Simulator("64x48", "scene.py"), []
    for label, step in [
        ("", lambda: sim.feed(b"\x08\x01\x00")),
        ("key ", lambda: sim.keyboard.press("1")),
        ("key ", lambda: sim.keyboard.release("1")),
        ("key ", lambda: sim.keyboard.press("up")),
        ("end ", lambda: sim.run_until(1_000_000)),
    ]:
        step()
        expected.append(f"{label}{zlib.crc32(sim.screenshot()):08x}")
    assert Path("gold").read_text().splitlines() == expected


@pytest.mark.parametrize(
    ("lines", "change", "named"),
    [
        (["keyboard 02 82"], {"key": 2}, "key 1"),
        (["mouse 08 01 00", "keyboard 02 82"], {"key": 0}, "key 1"),
        (["mouse 08 01 00", "3.0 wait"], {"tick": 2}, "last frame"),
        (["3.0 wait"], {"tick": 2}, "last frame"),
    ],
)
def test_a_wrong_screen_after_the_last_packet_fails(lines, change, named):
    replay(lines, "--frame-hashes", "gold")
    assert replay(lines, "--expect", "gold").stderr == ""
    result = replay(lines, "--expect", "gold", **change)
    assert result.returncode == 1
    assert f"{named} differs" in result.stderr
    assert Path(f"gold-{named.replace(' ', '-')}.png").exists()


def test_a_trace_that_has_lost_its_keys_fails():
    replay(["mouse 08 01 00", "keyboard 02 82"], "--frame-hashes", "gold")
    result = replay(["mouse 08 01 00"], "--expect", "gold")
    assert (result.returncode, "key 1 differs" in result.stderr) == (1, True)


@pytest.mark.parametrize("content", ["", "\n", "# to do\n"])
def test_an_empty_expectation_is_refused(content):
    Path("gold").write_text(content)
    assert_refused(replay(["keyboard 02 82"], "--expect", "gold"), "gold", "no hash")


def test_an_ignored_area_is_remembered_and_hides_nothing_else():
    lines = ["keyboard 02 82"]
    replay(lines, "--frame-hashes", "gold", "--ignore", "0,0,12,8")
    assert replay(lines, "--expect", "gold", key=2).returncode == 0
    assert replay(lines, "--expect", "gold", key=3).returncode == 1
    assert_refused(replay(lines, "--expect", "gold", "--ignore", "0,0,9,9"), "other areas")
    assert_refused(replay(lines, "--ignore", "0,0,9"), "X,Y,WIDTH,HEIGHT")


@pytest.mark.parametrize(
    ("lines", "frames"),
    [
        ([f"0.{n}00 keyboard {code}" for n, code in enumerate(["02", "82"] * 4, 1)], 9),
        (["3 wait"], 13),
    ],
)
def test_a_gif_shows_typing_and_animation(lines, frames):
    replay(lines, "--gif", "a.gif", tick=len(lines) == 1)
    with Image.open("a.gif") as gif:
        assert len({f.convert("RGB").tobytes() for f in ImageSequence.Iterator(gif)}) == frames


@pytest.mark.parametrize(
    ("name", "command", "unchecked"),
    [
        ("live-session", ["replay"], "8 frames after keys and the last frame"),
        ("faults", ["replay"], None),
        ("guest-driver", ["guest", GUESTS / "driver.c", "--replay"], None),
        ("guest-keys", ["guest", GUESTS / "keys.c", "--replay"], "8 frames after keys"),
    ],
)
def test_files_of_the_first_release_still_pass(name, command, unchecked):
    recording, hashes = RELEASED / f"{name}.wsbe", RELEASED / f"{name}.crc32"
    result = run_wsbe(*command, recording, "--expect", hashes, "--frame-hashes", "new")
    assert result.returncode == 0, result.stderr
    assert unchecked in result.stderr if unchecked else result.stderr == ""
    packets = [line for line in Path("new").read_text().splitlines() if " " not in line]
    assert packets == hashes.read_text().split()


def test_text_from_another_pillow_is_named_when_a_frame_differs():
    Path("a.wsbe").write_text("wsbe-trace 1\nmode 320x200\nscene portable\nmouse 08 01 00\n")
    assert run_wsbe("replay", "a.wsbe", "--frame-hashes", "good").returncode == 0
    crc, comment = Path("good").read_text().splitlines()
    assert comment.startswith(f"# text drawn by Pillow {Image.__version__} with FreeType 2.")

    def expect(*lines):
        Path("good").write_text("\n".join(lines))
        result = run_wsbe("replay", "a.wsbe", "--expect", "good")
        return result.returncode, "Pillow" in result.stderr

    older = "# text drawn by Pillow 9.0.0 with FreeType 2.11.1"
    assert expect(crc, older) == (0, False)
    assert expect("00000000", older) == (1, True)
    assert expect("00000000", comment) == (1, False)
