"""Each kind of bug ends in exit 1, a report, and the last frame."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tests.support.guests import PACKETS, UPDATES, dots, line_of, picture, run_guest, trace
from tests.support.tools import need, run_wsbe


@pytest.mark.parametrize(
    ("wrong", "words", "options"),
    [
        ("writes_before", "wrote pixel (5, -1), before the framebuffer", ()),
        ("writes_past", "wrote pixel (2, 48), which is also (66, 47), past the framebuffer", ()),
        ("writes_far", "wrote pixel (7, 60000)", ()),
        ("reads_past", "read pixel (2, 48)", ()),
        ("follows_null", "SIGSEGV, address 0x0", ()),
        ("calls_null", "SIGSEGV, address 0x0", ()),
        ("recurses", "SIGSEGV", ()),
        ("aborts", "SIGABRT", ()),
        ("spins", "hung", ("--timeout", "1")),
        ("overruns_heap", "AddressSanitizer: heap-buffer-overflow", ("--sanitize",)),
        ("overflows_int", "signed integer overflow", ("--sanitize",)),
    ],
)
def test_the_report_has_the_packet_the_pointer_and_the_line(wrong, words, options):
    need("addr2line", package="binutils")
    # More packets than go in one batch, so that the replay is far ahead when the guest fails.
    replay = ("--replay", trace(PACKETS * 500), "--screenshot", "last.png")
    result = run_guest("faulty.c", *replay, *options, cflags=f"-DWRONG={wrong}")
    assert result.returncode == 1
    assert words in result.stderr
    assert "at packet 3, pointer at (27, 23)" in result.stderr
    assert f"faulty.c:{line_of(f'void {wrong}')}: in {wrong}" in result.stderr
    assert result.stdout == "packet 1;packet 2;packet 3;"
    assert np.array_equal(picture("last.png"), dots(UPDATES[:3]))


@pytest.mark.parametrize(("wrong", "pixel"), [("writes_before", [5, -1]), ("writes_past", [2, 47])])
def test_canaries_catch_what_is_too_near_for_a_guard_page(wrong, pixel):
    outputs = ("--replay", trace(), "--json", "--frame-hashes", "seen", "--record", "kept.wsbe")
    result = run_guest("faulty.c", *outputs, cflags=f"-DWRONG={wrong}", mode="63x47")
    summary = json.loads(result.stdout)
    assert (result.returncode, summary["packets"], summary["pointer"]) == (1, 3, [26, 22])
    assert summary["failure"]["pixel"] == pixel
    assert not Path("seen").exists()
    assert Path("kept.wsbe").read_text().count("mouse") == 3
    assert tuple(picture("faulty-last-frame.png")[22, 26]) == (255, 3, 0)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 7;", "returned 7 from main, before the first packet"),
        ("exit(3);", "exited with status 3"),
        ("int fork(), pause(); if (fork()) abort(); pause();", "SIGABRT"),
        ("fake_os_installMouseCallback(0); for (;;);", "once main returns"),
        ("for (;;) fake_os_writeMouseByte(0xF2);", "hung"),
    ],
)
def test_a_failure_before_any_input(body, words):
    Path("gui.c").write_text(f'#include <stdlib.h>\n#include "fake_os.h"\nint main() {{ {body} }}')
    result = run_wsbe("guest", "gui.c", "--screenshot", "last.png", "--timeout", "0.7")
    assert result.returncode == 1 and words in result.stderr
    assert picture("last.png").shape == (768, 1024, 3)


@pytest.mark.parametrize(("body", "words"), [("f(x, y, b);", "SIGSEGV"), ("for (;;);", "hung")])
def test_a_callback_that_fails_while_main_spins(body, words):
    need("addr2line", package="binutils")
    Path("gui.c").write_text(
        f'#include "fake_os.h"\nvoid f(uint16_t x, uint16_t y, uint8_t b) {{ if (b) {body} }}\n'
        "int main() { fake_os_installMouseCallback(f); for (;;); }"
    )
    result = run_wsbe("guest", "gui.c", "--replay", trace(), "--timeout", "1")
    assert result.returncode == 1
    assert all(part in result.stderr for part in (words, "at packet 2", "gui.c:2: in f"))


def test_sanitizers_let_mains_variables_outlive_it():
    result = run_guest("callback.c", "--replay", trace(), "--sanitize", "--screenshot", "it.png")
    assert (result.returncode, result.stderr) == (0, "")
    assert np.array_equal(picture("it.png"), dots(UPDATES))


@pytest.mark.parametrize("index", ["750 * 746", "750 * 20000"])
def test_an_overrun_of_the_heap_is_not_blamed_on_the_framebuffer(index):
    Path("gui.c").write_text(
        f"#include <stdlib.h>\nint main() {{ int *p = malloc(750 * 450 * 4); p[{index}] = 1; }}"
    )
    reports = {run_wsbe("guest", "gui.c", "--screenshot", "it.png").stderr for _ in range(3)}
    assert not any("framebuffer" in report for report in reports)
    may_fix_addresses = subprocess.run(["setarch", "-R", "true"]).returncode == 0
    assert len(reports) == 1 or not may_fix_addresses
