"""Chapter 3 of Joe Marlin's "Windowing Systems by Example", pixel for pixel."""

import numpy as np

from wsbe import Cursor, Desktop


def build(desktop: Desktop) -> None:
    desktop.set_background(0x3399FF)
    desktop.cursor = Cursor(lambda: np.full((10, 10), 0xFF000000, np.uint32))
    desktop.create_window(10, 10, 300, 200, color=0x7B6239, decorated=False)
    desktop.create_window(100, 150, 400, 400, color=0x667D84, decorated=False)
    desktop.create_window(200, 100, 200, 600, color=0xC1083F, decorated=False)
