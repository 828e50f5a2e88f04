"""Text on a dark card, for the inspector's views."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fakeos.geometry import Rect
from wsbe.kernel.surface import Surface
from wsbe.ui.font import font
from wsbe.ui.painter import Painter
from wsbe.ui.theme import DEFAULT

PADDING = 8
LINE = 18
SIZE = 13


def draw_card(
    picture: NDArray[np.uint8],
    x: int,
    y: int,
    rows: Sequence[Sequence[str]],
    columns: Sequence[int] = (),
) -> None:
    """Write a table with its corner as near (x, y) as fits. `columns` are their widths."""
    columns = columns or [max(font(SIZE).width(row[0]) for row in rows)]
    screen_height, screen_width, _ = picture.shape
    width = min(sum(columns) + 2 * PADDING, screen_width)
    height = min(len(rows) * LINE + PADDING, screen_height)
    card = Surface(width, height)
    painter = Painter(card, None, card.bounds, PADDING, PADDING // 2, 0)
    card.fill(card.bounds, DEFAULT.PANEL)
    for line, row in enumerate(rows):
        for column, text in enumerate(row):
            cell = Rect(sum(columns[:column]), line * LINE, sum(columns[column:]), LINE)
            painter.text(cell, text, DEFAULT.PANEL_TEXT, font(SIZE))
    area = card.bounds.moved(min(x, screen_width - width), min(y, screen_height - height))
    picture[area.slices] = card.array[..., None].view(np.uint8)[..., 2::-1]
