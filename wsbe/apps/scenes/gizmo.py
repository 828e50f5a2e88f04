"""The 3D editor, in the middle of the screen."""

from wsbe import Desktop
from wsbe.apps import editor

WIDTH, HEIGHT = 800, 600


def build(desktop: Desktop) -> None:
    area = desktop.work_area
    spare_width, spare_height = max(area.width - WIDTH, 0), max(area.height - HEIGHT, 0)
    editor.open_window(desktop, *area.inset(spare_width // 2, spare_height // 2))
