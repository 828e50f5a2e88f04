"""A sketch pad in a process of its own. Pick a colour, draw, and press C to clear.

Example: wsbe run --socket /tmp/wsbe & python -m wsbe.apps.client_example /tmp/wsbe
"""

import sys

import numpy as np

from wsbe import InputError, MouseButton
from wsbe.client import Action, Close, Key, Mouse, Resize, Window, connect

PAPER = 0xFFFFFDF5
INKS = {1: 0xFF1D2433, 2: 0xFFE5484D, 3: 0xFF30A46C, 4: 0xFF3572E8}
"""By the stencil value of each one's swatch. The paper is 0."""
SWATCH = 32
NIB = 4


def clear(window: Window) -> None:
    window.pixels[:] = PAPER
    for value, ink in INKS.items():
        swatch = np.s_[:SWATCH, (value - 1) * SWATCH : value * SWATCH]
        window.pixels[swatch], window.stencil[swatch] = ink, value
    window.present()


def stroke(window: Window, start: tuple[int, int], end: tuple[int, int], ink: int) -> None:
    corner, size = np.minimum(start, end), np.abs(np.subtract(start, end)) + NIB
    for x, y in np.linspace(start, end, size.max(), dtype=int):
        if x >= 0 and y >= SWATCH:
            window.pixels[y : y + NIB, x : x + NIB] = ink
    window.present(*corner, *size)


def sketch(path: str) -> None:
    with connect(path) as client:
        window = client.create_window(120, 90, 400, 300, title="Sketch")
        clear(window)
        ink, pen = INKS[1], (0, 0)
        for event in client.events():
            match event:
                case Mouse(action=Action.DOWN, stencil=value) if value:
                    ink, pen = INKS[value], (event.x, event.y)
                case Mouse():
                    if MouseButton.LEFT in event.buttons:
                        stroke(window, pen, (event.x, event.y), ink)
                    pen = event.x, event.y
                case Key(key="c", down=True) | Resize():
                    clear(window)
                case Close():
                    return


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] in ("-h", "--help"):
        sys.exit(__doc__)
    try:
        sketch(sys.argv[1])
    except (InputError, ConnectionError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
