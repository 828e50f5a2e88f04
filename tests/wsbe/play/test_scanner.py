import mmap
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fakeos.video import Mode
from tests.support.guests import run_guest, trace
from wsbe.guest.build import Program
from wsbe.guest.memory import SharedMemory
from wsbe.kernel.binding import address_of
from wsbe.play.scanner import Scanner

writes = st.tuples(st.integers(0, 10**7), st.integers(1, 60) | st.just(10**6), st.integers(0, 255))


@settings(max_examples=40)
@given(
    st.sampled_from([(1, 1), (13, 40), (2100, 3), (401, 301)]),
    st.sampled_from([15, 16, 24, 32]),
    st.sampled_from(["rgb", "bgr"]),
    st.integers(0, 9),
    st.sampled_from([0xFF, 0xF8]),
    st.lists(st.lists(writes, max_size=3), max_size=5),
)
def test_the_picture_its_hash_and_the_damage_follow_every_write(
    size, depth, order, padding, kept_bits, frames
):
    width, height = size
    mode = Mode.parse(f"{width}x{height}x{depth}", width * ((depth + 7) // 8) + padding, order)
    memory = SharedMemory(mode)
    memory.clear((0, 0), Program(Path(), None, False, False))
    memory.close()
    framebuffer, scanner = memory.framebuffer, Scanner(memory.framebuffer, kept_bits)
    shown = framebuffer.to_rgb()
    for frame in frames:
        pages = np.zeros(memory.framebuffer_pages, np.uint64)
        for at, length, value in frame:
            at %= framebuffer.memory.size
            framebuffer.memory[at : at + length] = value
            first, last = (memory.slack + n for n in (at, at + length - 1))
            pages[first // mmap.PAGESIZE : last // mmap.PAGESIZE + 1] = 1 << 63
        expected = framebuffer.to_rgb()
        assert scanner.scan(address_of(pages)) == zlib.crc32(expected & kept_bits)
        for area in scanner.take_damage():
            shown[area.slices] = expected[area.slices]
        assert np.array_equal(shown, expected)
        assert scanner.take_damage() == []


@pytest.mark.parametrize("last_words", ["", "exit(0)"])
def test_what_a_system_call_writes_to_the_screen_is_seen(last_words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gui.c").write_text(
        '#include <fcntl.h>\n#include <stdlib.h>\n#include <unistd.h>\n#include "paint.h"\n'
        "int main() { canvas c = open_canvas(); uint16_t x, y; uint8_t b;\n"
        'int zeros = open("/dev/zero", O_RDONLY); for (int row = 0; row < 40; row++) {\n'
        "fake_os_waitForMouseUpdate(&x, &y, &b); read(zeros, c.pixels + row * 7 % 40 * 1024, 4); }"
        f"{last_words}; }}"
    )
    replay = ("--replay", trace(["08 00 00"] * 40), "--frame-hashes", "-")
    result = run_guest(Path("gui.c").absolute(), *replay, mode="1024x40")
    frame, expected = np.full((40, 1024, 3), (0x10, 0x20, 0x30), np.uint8), []
    for row in range(40):
        frame[row * 7 % 40, 0] = 0
        expected.append(f"{zlib.crc32(frame):08x}")
    assert result.stdout.split() == expected
