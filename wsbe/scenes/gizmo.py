"""The 3D editor, over most of the screen."""

from wsbe.apps import editor
from wsbe.desktop import Desktop


def build(desktop: Desktop) -> None:
    area = desktop.work_area
    editor.open_window(desktop, *area.inset(area.width // 16, area.height // 16))
