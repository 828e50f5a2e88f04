import gzip
import struct
import unicodedata
from itertools import accumulate
from pathlib import Path

import font_roboto
import numpy as np
import pytest
from PIL import ImageFont

from tests.support.toolchains import STRICT, host_kernel, run
from tests.support.tools import DATA, need, need_file
from wsbe import InputError, Painter, Rect
from wsbe.base.native_sources import KERNEL
from wsbe.kernel.pen import Pen
from wsbe.kernel.surface import Format, Surface
from wsbe.kernel.text import psf_font
from wsbe.ui.font import fixed_font, font, load_font

CONSOLE_FONTS = Path("/usr/share/consolefonts")
TEXT = "Wavy fjords, Ελλάδα и Россия; e\u0301\t\0\ud800 漢😀 …"


def written(face, text, color=0x203040):
    picture = Surface(900, 80)
    picture.fill(picture.bounds, 0xFFF0E0D0)
    Painter(picture, None, picture.bounds, 0, 0, 0).text((9, 0, 880, 80), text, color, face)
    return picture.array


@pytest.mark.parametrize("size", [9, 12, 14, 28, 40])
def test_a_line_is_pillows_glyphs_one_after_another(size):
    pillow = ImageFont.truetype(font_roboto.Roboto, size, layout_engine=ImageFont.Layout.BASIC)
    shown = [each if each.isprintable() else " " for each in unicodedata.normalize("NFC", TEXT)]
    stops = tuple(map(round, accumulate(map(pillow.getlength, shown), initial=0)))
    assert font(size).line(TEXT).stops == stops

    expected = Surface(900, 80)
    expected.fill(expected.bounds, 0xFFF0E0D0)
    baseline = (80 - pillow.getmask2("H", anchor="ls")[1][1]) // 2
    for character, x in zip(shown, stops, strict=False):
        bitmap, (left, top) = pillow.getmask2(character, mode="L", anchor="ls")
        coverage = np.array(bytearray(bitmap), np.uint8).reshape(bitmap.size[::-1])
        mask = Surface.wrap(coverage, Format.MASK)
        expected.blend_mask(expected.bounds, mask, 9 + x + left, baseline + top, 0xFF203040)
    np.testing.assert_array_equal(written(font(size), TEXT), expected.array)


def read_psf(data):
    """The bitmap of each character."""
    if data[0] == 0x36:
        start, count, size, height, width = 4, 256 << (data[2] & 1), data[3], data[3], 8
        table = data[start + count * size :].decode("utf-16-le").split("\uffff")
        table = [entry.split("\ufffe")[0] for entry in table]
    else:
        _, _, start, _, count, size, height, width = struct.unpack_from("<8I", data)
        table = data[start + count * size :].split(b"\xff")
        table = [entry.split(b"\xfe")[0].decode() for entry in table]
    rows = np.frombuffer(data, np.uint8, count * size, start).reshape(count, height, -1)
    bitmaps = np.unpackbits(rows, 2)[..., :width]
    return {each: bitmaps[at] for at in reversed(range(count)) for each in table[at]}


def test_every_console_font_of_debian_loads_and_draws_its_characters():
    need_file(CONSOLE_FONTS, package="console-setup-linux")
    paths = sorted(CONSOLE_FONTS.glob("*.psf.gz"))
    assert len(paths) > 100
    for path in paths:
        data = gzip.decompress(path.read_bytes())
        bitmaps = read_psf(data)
        text = "".join(sorted(bitmaps)[::16])
        expected = np.hstack([bitmaps[each] for each in text]) * 255
        mask = Surface(expected.shape[1], expected.shape[0], Format.MASK)
        psf_font(data).draw(Pen(mask), 0, 0, text.encode(), 0xFFFFFFFF)
        assert np.array_equal(mask.array, expected), path
        assert load_font(path).width("Hello") == 5 * bitmaps["H"].shape[1], path


def psf_2(table=b"\xffH\xff.\xff", count=3):
    """Glyphs of 4 by 3 pixels: a blank, a block, and a dot."""
    header = struct.pack("<8I", 0x864AB572, 0, 32, 1, count, 3, 3, 4)
    return header + bytes([0, 0, 0, 0xE0, 0xE0, 0, 0, 0x40, 0]) + table


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_users_psf_is_centred_and_shortened_with_the_dots_it_has(pack, tmp_path):
    (tmp_path / "font").write_bytes(pack(psf_2()))
    face = load_font(tmp_path / "font")
    assert (face.height, face.cap_height, face.variant(30, bold=True).height) == (3, 2, 3)
    assert face.shortened("HHHHHH", 21) == "HH..."
    picture = Surface(12, 4)
    Painter(picture, None, picture.bounds, 0, 0, 0).text(picture.bounds, "H .", 0, face)
    rows = ["".join(".#"[bool(pixel)] for pixel in row) for row in picture.array]
    assert rows == ["............", "###.........", "###......#..", "............"]


def test_a_users_truetype_font_has_sizes_and_a_bold_face():
    face = load_font(font_roboto.Roboto, 20, bold=font_roboto.RobotoMedium)
    np.testing.assert_array_equal(written(face, TEXT), written(font(20), TEXT))
    np.testing.assert_array_equal(
        written(face.variant(12, True), TEXT), written(font(12, True), TEXT)
    )
    assert face.variant(12).variant(20) is face
    assert face.variant(bold=True).file == Path(font_roboto.RobotoMedium)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "No such file"),
        (b"", "not a PSF, TrueType"),
        (b"STARTFONT", "not a PSF, TrueType"),
        (bytes(4096), "not a PSF, TrueType"),
        (b"Not a font. " * 512, "not a PSF, TrueType"),
        (psf_2(count=4000), "cut short"),
        (psf_2(table=b""), "cut short"),
        (gzip.compress(psf_2())[:-12], "ended before"),
        (Path(font_roboto.Roboto).read_bytes()[:300], "not a PSF, TrueType"),
    ],
    ids=range(9),
)
def test_a_bad_file_is_named_with_the_cause(data, cause, tmp_path):
    if data is not None:
        (tmp_path / "bad.psf").write_bytes(data)
    with pytest.raises(InputError, match=f"bad.psf: .*{cause}"):
        load_font(tmp_path / "bad.psf")


def test_text_far_away_draws_nothing():
    picture = Surface(9, 9)
    Painter(picture, None, picture.bounds, 0, 0, 0).text(Rect(10**12, 0, 99, 9), "far")
    assert not picture.array.any()


def test_a_font_exported_to_c_draws_the_same_pixels(tmp_path):
    need("gcc", package="gcc")
    text, faces = "Größe ±1 Ω…", {"smooth": font(), "fixed": fixed_font()}
    for name, face in faces.items():
        (tmp_path / f"{name}.c").write_text(face.as_c(name, "Ω"))
    (tmp_path / "main.c").write_text(f"""
        #include <stdio.h>
        #include "wk.h"
        extern const wk_font smooth, fixed;
        static uint32_t pixels[80][900];
        static void write(const wk_font *font) {{
            wk_surface picture = {{pixels, 900, 80, sizeof *pixels, WK_ARGB}};
            wk_pen pen = {{.picture = &picture, .clip = {{0, 0, 900, 80}}}};
            wk_fill(&picture, pen.clip, 0xFFF0E0D0);
            int32_t top = (80 + font->cap_height) / 2 - font->ascent;
            wk_text(&pen, font, 9, top, "{text}", WK_UNTIL_NUL, WK_SOLID(0x203040));
            for (int i = 0; i < 80 * 900; i++) printf("%u ", pixels[i / 900][i % 900]);
        }}
        int main(void) {{ write(&smooth); write(&fixed); }}
    """)
    run("gcc", *STRICT, f"-I{KERNEL}", *tmp_path.glob("*.c"), *host_kernel("gcc"), cwd=tmp_path)
    frames = np.array(run(tmp_path / "a.out").split(), np.uint32).reshape(2, 80, 900)
    np.testing.assert_array_equal(frames, [written(face, text) for face in faces.values()])


def test_a_wrong_argument_is_named():
    picture = Surface(9, 9)
    painter = Painter(picture, None, picture.bounds, 0, 0, 0)
    with pytest.raises(InputError, match="text 42: must be a str"):
        painter.text(picture.bounds, 42)
    with pytest.raises(InputError, match="align 'centre'"):
        painter.text(picture.bounds, "a", align="centre")
    with pytest.raises(InputError, match="path of the font's bold file"):
        load_font(font().file, bold=True)


def ink(face, character):
    """The rows of a glyph's box, as text."""
    glyph = face.glyph(character)
    rows = np.frombuffer(glyph.coverage, np.uint8).reshape(glyph.height, -1)[:, : glyph.width]
    return ["".join(".#"[value // 255] for value in row) for row in rows.tolist()]


@pytest.mark.parametrize("size", [None, 11, 9.5, 40])
def test_a_bdf_loads_at_its_own_size(size):
    face = load_font(DATA / "fonts" / "eleven.bdf").variant(size)
    assert face.height == 11
    assert ink(face, "A") == ["..##..", ".#..#.", *["#....#"] * 2, "######", *["#....#"] * 3]


@pytest.mark.parametrize("height", [8, 14, 16])
def test_a_raw_vga_font_is_code_page_437(height, tmp_path):
    rows = [
        [0] * height if code == 32 else [0xFF, code] + [0] * (height - 2) for code in range(256)
    ]
    (tmp_path / "vga.fnt").write_bytes(np.array(rows, np.uint8).tobytes())
    face = load_font(tmp_path / "vga.fnt")
    assert (face.width("Zoë"), face.height) == (24, height)
    for character, code in {"A": 0x41, "é": 0x82, "─": 0xC4, "☺": 0x01, "▼": 0x1F}.items():
        assert ink(face, character)[1] == f"{code:08b}".replace("0", ".").replace("1", "#")


def test_a_bdf_needs_no_last_line_feed(tmp_path):
    whole, cut = DATA / "fonts" / "eleven.bdf", tmp_path / "cut.bdf"
    cut.write_bytes(whole.read_bytes().rstrip())
    assert load_font(cut).glyph("A") == load_font(whole).glyph("A")
