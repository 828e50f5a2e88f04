"""A title bar that shades from left to right, under the classic theme's buttons."""

import wsbe
from wsbe.apps.themes.classic import BevelledFrame


class Shaded(BevelledFrame):
    middle = (64, 1)

    def draw(self, painter, area, active):
        super().draw(painter, area, active)
        for x in range(64):
            painter.fill((4 + x, 4, 1, 20), (0x000080 if active else 0x606060) + 0x010201 * x)


theme = wsbe.load_theme("classic").replace(frame=Shaded)
