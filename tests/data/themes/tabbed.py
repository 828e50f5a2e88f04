"""A frame of its own shape, with a centred title and a button on the left."""

import numpy as np

import wsbe
from wsbe import Border, Part, Rect


class Tabbed(wsbe.Frame):
    border = Border(left=4, top=26, right=4, bottom=10)

    def __init__(self, theme):
        super().__init__(theme)
        tab = self.add(wsbe.FramePart(Part.TITLE, (0, 0, 130, 22)))
        tab.add(wsbe.FramePart(Part.CLOSE, (6, 5, 12, 12)))
        self.grip = self.add(wsbe.FramePart(Part.BOTTOM | Part.RIGHT))

    def arrange(self):
        self.grip.place(Rect(self.width - 24, self.height - 10, 24, 10))

    def shape(self, width, height):
        inside = np.ones((height, width), bool)
        inside[:22, 130:] = False
        return inside

    def paint(self, painter):
        painter.fill((0, 0, 130, 22), self.theme.ACCENT if self.active else self.theme.BORDER)
        painter.ring((6, 5, 12, 12), 0, 2, self.theme.TEXT)
        painter.text((26, 0, 100, 22), self.window.title, align="center")
        painter.fill(self.grip.rect.inset(3), self.theme.TEXT_MUTED)


theme = wsbe.Theme(frame=Tabbed)
