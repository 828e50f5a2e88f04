"""What `wsbe check` prints and saves."""

import json

import numpy as np
import pytest
from PIL import Image

from tests.support.tools import assert_refused, run_wsbe


def picture(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB"))


def assert_replays_to_its_picture(kernel, words, folder, name):
    """The replay's last frame is the report's picture, but for the frames drawn on that."""
    trace, last = folder / f"{name}.wsbe", folder / "last.png"
    result = run_wsbe("boot", kernel, "--append", words, "--replay", trace, "--screenshot", last)
    assert result.returncode == 0, result.stderr
    replayed, reported = picture(last), picture(folder / f"{name}.png")[:480]
    marks = {tuple(color) for color in reported[(replayed != reported).any(axis=2)].tolist()}
    assert marks <= {(0x00, 0xB0, 0xFF), (0x00, 0xD0, 0x00), (0xFF, 0x20, 0x20)}
    return replayed


def test_findings_are_explained_and_their_traces_show_them(kernel, tmp_path):
    words = "sign trails overflow stray-ack"
    result = run_wsbe(
        "check", kernel, "--append", words, "--only", "mouse", "--report", "out", cwd=tmp_path
    )
    assert (result.returncode, result.stderr) == (1, "")
    assert "bug: sign\n  Sent   One fast move of 200 counts right: 08 C8 00.\n" in result.stdout
    assert "  Saw    The cursor went 56 px left." in result.stdout
    assert result.stdout.index("bug: trails") < result.stdout.index("advice: overflow\n  Sent")
    assert "\nadvice: stray-ack (rare bytes" in result.stdout
    assert "\n2 bugs, 2 pieces of advice, 15 ok, 1 skipped.\n" in result.stdout
    assert f"--append '{words}' --replay out/sign.wsbe" in result.stdout
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        name + suffix for name in words.split() for suffix in (".png", ".wsbe")
    }
    screen = assert_replays_to_its_picture(kernel, words, tmp_path / "out", "sign")
    assert screen[240, 320 - 56].tolist() == [0, 0, 0]


@pytest.mark.full
@pytest.mark.parametrize(
    "words", ["corner pacing wrap overflow", "first-move keys half-packet", "edges wheel hot-plug"]
)
def test_each_kind_of_trace_replays(kernel, check, tmp_path, words):
    _, probes = check(words, "--report", tmp_path)
    for name in set(words.split()) - {"corner"}:
        assert probes[name]["trace"] == str(tmp_path / f"{name}.wsbe")
        assert_replays_to_its_picture(kernel, words, tmp_path, name)
    assert check(words, "--report", tmp_path)[1] == probes  # Its own files are replaced.


@pytest.mark.parametrize(
    ("words", "why"),
    [
        ("no-cursor", "the driver reads every byte, so the fault lies in the drawing"),
        pytest.param("no-cursor enabled", "has not turned the mouse on", marks=pytest.mark.full),
        pytest.param("remote", "asks the mouse for each packet", marks=pytest.mark.full),
    ],
)
def test_without_a_cursor_it_does_not_pass(kernel, tmp_path, words, why):
    options = ["--append", words, "--ready-after", 0.5, "--only", "mouse,keyboard", "--json"]
    result = run_wsbe("check", kernel, *options, cwd=tmp_path)
    assert result.returncode == 2
    assert why in result.stderr
    assert ("--before" in result.stderr) == (words != "remote")
    assert picture(tmp_path / "os-no-cursor.png")[0, 0].tolist() == [0x33, 0x66, 0x99]
    verdicts = [probe["verdict"] for probe in json.loads(result.stdout)["probes"]]
    assert verdicts[:17] == ["unknown"] * 17
    assert verdicts[-3:] == ["ok"] * 3  # The keyboard's probes need no cursor.


def test_an_unknown_name_is_refused(kernel):
    assert_refused(run_wsbe("check", kernel, "--only", "mouse,pich"), "'pich'", "machine", "pitch")
    assert_refused(run_wsbe("boot", kernel, "--hardware", "clicks"), "'clicks'", "dirty-ram")


@pytest.mark.parametrize("name", ["sign.wsbe", "wrap.png"])
def test_a_report_replaces_no_file_of_the_user(kernel, tmp_path, name):
    (tmp_path / name).write_text("wsbe-trace 1\n")
    assert_refused(run_wsbe("check", kernel, "--report", tmp_path), name, "--force")
    assert (tmp_path / name).read_text() == "wsbe-trace 1\n"
