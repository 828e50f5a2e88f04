"""What `wsbe run` and `wsbe replay` share: the Desktop that a header describes."""

from wsbe.desktop import scenes, themes
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.simulator import Simulator
from wsbe.traces.formats.chunk import Header


def with_design(header: Header, scene: str | None, theme: str | None) -> Header:
    """Under `--scene` and `--theme`. The default theme is not named, so old readers can open it."""
    theme = theme or header.theme
    if theme and theme.lower() == themes.DEFAULT:
        theme = None
    return header._replace(scene=scene or header.scene or scenes.DEFAULT, theme=theme)


def simulator_for(header: Header, keep_going: bool = False) -> Simulator:
    """With `keep_going`, an exception in a handler is printed and the desktop goes on."""

    def build(desktop: Desktop) -> None:
        desktop.guard.keep_going = keep_going
        scenes.build(header.scene or scenes.DEFAULT, desktop)

    video = header.video()
    return Simulator(str(video), build, video.pitch, video.order, header.pointer, header.theme)
