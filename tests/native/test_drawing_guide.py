"""The porting guide's drawing runs, and gives the pixels that Python gives."""

import gzip
import re

import numpy as np

from tests.support.toolchains import STRICT, host_kernel, run
from tests.support.tools import ROOT, need
from wsbe import Painter
from wsbe.base.native_sources import KERNEL, NATIVE
from wsbe.kernel.surface import Format, Surface
from wsbe.ui.font import fixed_font

MAIN = """
static uint32_t colors[100][200];
static uint16_t elements[100][200];
static const uint8_t psf[] = {PSF};
int main(void) {
    wk_surface picture = {colors, 200, 100, 800, WK_ARGB};
    wk_surface stencil = {elements, 200, 100, 400, WK_INDEX};
    if (!draw_dialog(&picture, &stencil, psf, sizeof psf)) return 1;
    for (int y = 0; y < 100; y++)
        for (int x = 0; x < 200; x++) printf("%u %u ", colors[y][x], elements[y][x]);
}
"""


def test_the_dialog_is_the_same_in_c_and_in_python(tmp_path):
    need("gcc", package="gcc")
    (snippet,) = re.findall(r"```c drawing\n(.*?)```", (NATIVE / "PORTING.md").read_text(), re.S)
    psf = gzip.decompress((ROOT / "wsbe/ui/fonts/fixed-8x13.psf.gz").read_bytes())
    main = MAIN.replace("PSF", ",".join(map(str, psf)))
    (tmp_path / "main.c").write_text(f'#include <stdio.h>\n#include "wk.h"\n{snippet}{main}')
    run("gcc", *STRICT, f"-I{KERNEL}", "main.c", *host_kernel("gcc"), cwd=tmp_path)
    from_c = np.array(run(tmp_path / "a.out").split(), np.uint32).reshape(100, 200, 2)

    picture, stencil = Surface(200, 100), Surface(200, 100, Format.INDEX)
    painter = Painter(picture, stencil, picture.bounds, 0, 0, 1)
    painter.without_input().fill(picture.bounds, 0xF3F5F8)
    painter.rounded((20, 30, 160, 40), 8, 0x3572E8)
    painter.circle(44, 50, 12, 0, 64 / 255)
    painter.line([(38, 50), (42, 55), (50, 45)], 0xFFFFFF, 2)
    painter.text((66, 30, 100, 40), "Größe ±1", 0xFFFFFF, fixed_font())
    np.testing.assert_array_equal(from_c, np.dstack([picture.array, stencil.array]))
