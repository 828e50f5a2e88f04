"""A guest's sleeps and clocks run on the machine's time."""

import shlex
from pathlib import Path

import pytest
from PIL import Image

from tests.support.guests import UPDATES, hashes, picture, run_guest, trace
from tests.support.tools import run_wsbe


def timed(*lines):
    Path("timed.wsbe").write_text("\n".join(["wsbe-trace 1", *lines, ""]))
    return "timed.wsbe"


def number_shown():
    return int.from_bytes(bytes(picture("it.png")[0, 0]), "little")


def passes(start, wait, lines, *options, every=1):
    cflags = shlex.join([f"-DSTART={start}", f"-DWAIT={wait}", f"-DEVERY={every}"])
    replay = ("--replay", timed(*lines), "--screenshot", "it.png")
    result = run_guest("animates.c", *replay, *options, cflags=cflags)
    assert (result.returncode, result.stderr) == (0, "")
    return number_shown()


def run_main(body, *options, before=""):
    """`shown` is the first pixel."""
    Path("gui.c").write_text(
        '#include <time.h>\n#include <unistd.h>\n#include "fake_os.h"\n'
        f"uint32_t *shown; {before}\n"
        f"int main() {{ uint16_t w, h; shown = fake_os_getActiveVesaBuffer(&w, &h); {body} }}"
    )
    return run_wsbe("guest", "gui.c", "--mode", "64x48", "--screenshot", "it.png", *options)


MOVING = [f"{n / 100} mouse 08 01 00" for n in range(1, 501)]
LOOPS = [
    ("alone", "usleep(16000)"),
    ("with_callback", "usleep(16000)"),
    ("with_driver", "poll_and_sleep()"),
    ("with_callback", "fake_os_sleep(16)"),
    pytest.param("with_callback", "spin(fake_os_getMilliseconds)", marks=pytest.mark.full),
    pytest.param("alone", "spin(libc_milliseconds)", marks=pytest.mark.full),
]


@pytest.mark.parametrize(("start", "wait"), LOOPS)
@pytest.mark.parametrize("lines", [["5.0 wait"], MOVING], ids=["idle", "moving"])
def test_an_animation_keeps_time_whatever_the_mouse_does(start, wait, lines):
    assert passes(start, wait, lines) == 5000 // 16


def test_a_clock_that_counts_its_sleeps_is_right_though_the_mouse_never_rests():
    assert passes("with_callback", "sleep(1)", MOVING) == 5


def test_a_loop_that_seldom_draws_is_found_to_be_an_animation():
    lines = ["3.0 wait", *(f"{3 + n / 100:.2f} mouse 08 01 00" for n in range(201))]
    assert passes("with_callback", "usleep(16000)", lines, every=30) == 300


def test_sanitizers_do_not_disturb_the_clock():
    assert passes("alone", "spin(libc_milliseconds)", ["5.0 wait"], "--sanitize") == 312


def test_a_gif_shows_the_animation():
    passes("alone", "usleep(100000); screen.pixels[1] ^= 0xFFFFFF", ["1.0 wait"], "--gif", "it.gif")
    assert Image.open("it.gif").n_frames == 11


def test_a_callback_reads_the_time_of_its_packet():
    callback = "void f(uint16_t x, uint16_t y, uint8_t b) { *shown = fake_os_getMilliseconds(); }"
    replay = timed("1.234 mouse 08 01 00", "2.0 wait")
    run_main("fake_os_installMouseCallback(f);", "--replay", replay, before=callback)
    assert number_shown() == 1234


def test_a_loop_that_polls_and_watches_the_clock_goes_round_at_each_tick():
    body = "for (;;) { fake_os_readScancode(false); *shown = fake_os_getMilliseconds(); }"
    run_main(body, "--replay", timed("2.345 wait"))
    assert number_shown() == 2340


def test_the_date_is_the_same_in_every_run():
    run_main("sleep(3); *shown = time(0) - 946684800;", "--replay", timed("4.0 wait"))
    assert number_shown() == 3


def test_the_first_frame_is_the_first_that_is_drawn():
    assert run_main("sleep(2); *shown = 1; sleep(1); *shown = 2;").returncode == 0
    assert number_shown() == 1


def test_a_crash_between_packets_is_not_blamed_on_one():
    result = run_main("sleep(1); *(int *)0 = 1;", "--replay", timed(*MOVING[:3], "2.0 wait"))
    assert result.returncode == 1 and "after packet 3" in result.stderr


@pytest.mark.parametrize(
    "body",
    [
        "usleep(300000); for (;;) { fake_os_waitForMouseUpdate(&x, &y, &b); DOT; usleep(16000); }",
        "usleep(9000); usleep(300000); fake_os_installMouseCallback(f); for (;;) sleep(1);",
        "usleep(9000); fake_os_writeMouseByte(0xF4); usleep(50000); fake_os_readMouseByte(true);"
        "for (int byte, n = 0;; usleep(16000)) if ((byte = fake_os_readMouseByte(false)) >= 0) {"
        "p[n++] = byte; if (n == 3) { n = 0; move(); DOT; } }",
    ],
    ids=["after each update", "before the callback", "in a driver"],
)
def test_sleeps_that_animate_nothing_delay_no_packet(body):
    Path("gui.c").write_text(
        '#include <unistd.h>\n#include "paint.h"\n#define DOT dot(&screen, x, y, b)\n'
        "canvas screen; uint16_t x = 32, y = 24; uint8_t b, p[3];\n"
        "void f(uint16_t x, uint16_t y, uint8_t b) { usleep(500); DOT; usleep(500); }\n"
        "int in(int n, int end) { return n < 0 ? 0 : n < end ? n : end - 1; }\n"
        "void move(void) { x = in(x + (int8_t)p[1], 64); y = in(y - (int8_t)p[2], 48);\n"
        "b = p[0] & 7; }\n"
        f"int main() {{ screen = open_canvas(); {body} }}"
    )
    result = run_guest(Path("gui.c").absolute(), "--replay", trace(), "--frame-hashes", "-")
    assert (result.stdout.split(), result.stderr) == (hashes(UPDATES), "")


def test_a_hot_plug_ends_a_drag_at_once():
    callback = "void f(uint16_t x, uint16_t y, uint8_t b) { *shown = 0x100 | b; }"
    replay = trace(["09 01 00", "aa 00"])
    run_main("fake_os_installMouseCallback(f);", "--replay", replay, before=callback)
    assert number_shown() == 0x100
