import json
from pathlib import Path

from tests.support.guests import picture, run_guest, trace

PRINTS_PRESSES = r"""
#include <stdio.h>
#include "fake_os.h"

static void on_mouse(uint16_t x, uint16_t y, uint8_t buttons)
{
    if (buttons) fprintf(stderr, "pressed at %d,%d\n", x, y);
}

int main(void) { fake_os_installMouseCallback(on_mouse); }
"""


def modes(source, *arguments, cflags=""):
    result = run_guest(source, "--all-modes", "--json", *arguments, cflags=cflags)
    found = json.loads(result.stdout)["modes"]
    return result.returncode, {(m["mode"][-2:], m["order"], m["pitch"]): m for m in found}


def test_a_guest_that_reads_the_mode_passes_in_all_sixteen():
    result = run_guest("any_mode.c", "--all-modes", "--replay", trace())
    assert (result.returncode, result.stdout.count(" same\n")) == (0, 16)
    assert "any_mode-modes.png" in result.stdout
    assert picture("any_mode-modes.png").shape[1] > 4 * 64


def test_ignoring_the_pitch_shows_in_the_padded_modes():
    code, found = modes("any_mode.c", "--replay", trace(), cflags="-DIGNORES_PITCH")
    tight = {"15": 128, "16": 128, "24": 192, "32": 256}
    assert code == 1 and len(found) == 16
    for (depth, _, pitch), outcome in found.items():
        assert outcome["differs_at"] == (None if pitch == tight[depth] else 2)


def test_the_tutorials_pixels_are_right_in_one_mode_only():
    code, found = modes("draws.c", "--screenshot", "sheet.png")
    assert code == 1
    assert [mode for mode, outcome in found.items() if outcome["same"]] == [("32", "rgb", 256)]
    assert found["16", "bgr", 128]["failure"]["pixel"] == [0, 48]
    assert picture("sheet.png").any()


def test_positions_off_the_screen_are_played_as_in_one_mode():
    Path("presses.c").write_text(PRINTS_PRESSES)
    Path("a.csv").write_text("x,y,buttons\n30,20,0\n100,90,0\n30,20,0\n30,20,1\n")
    result = run_guest(Path("presses.c").absolute(), "--all-modes", "--replay", "a.csv")
    assert result.stderr.count("pressed at 30,20\n") == 16
    assert result.stderr.count("leaves the 64x48 screen") == 1
