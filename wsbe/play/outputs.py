"""What is to be shown, written and checked while a player plays, and the camera that does it."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from wsbe.base.output_files import replacing
from wsbe.play.expectation import Expectation
from wsbe.play.hashes import FrameHash
from wsbe.play.monitor import Monitor, Viewer
from wsbe.play.pictures import write_png
from wsbe.play.player import Moment


@dataclass(frozen=True)
class Outputs:
    """The options of the same names, which every command that plays has."""

    screenshot: Path | None = None
    gif: Path | None = None
    frame_hashes: Path | None = None
    expect: Path | None = None
    record: Path | None = None
    force: bool = False
    json: bool = False
    show: bool = False
    paused: bool = False
    scale: float = 1.0

    @property
    def files(self) -> list[Path]:
        """Those that are written."""
        return [p for p in (self.screenshot, self.gif, self.frame_hashes, self.record) if p]


class Camera:
    """Hands each frame to the outputs that want it. With none, frames cost nothing."""

    def __init__(self, monitor: Monitor, outputs: Outputs, files: ExitStack) -> None:
        self._monitor, player = monitor, monitor.player
        folder = outputs.screenshot.parent if outputs.screenshot else Path()
        self.expectation = Expectation(outputs.expect, folder) if outputs.expect else None
        self._screenshot, self._hashes, gif = (
            files.enter_context(replacing(path)) if path else None
            for path in (outputs.screenshot, outputs.frame_hashes, outputs.gif)
        )
        self._gif = None
        if gif:
            from wsbe.play.gif import GIF_INTERVAL, Gif  # Only a GIF pays for loading Pillow.

            self._gif = Gif(gif, Viewer(monitor))
            player.on_frame.append(self._film)
            player.frame_interval = GIF_INTERVAL
        if self._hashes or self.expectation:
            self._hash = FrameHash(Viewer(monitor, overlaid=False).look)
            player.on_frame.append(self._check)
        if monitor.overlay:
            monitor.collect()
            player.on_frame.append(self._follow)

    def finish(self) -> None:
        if self._screenshot:
            write_png(Viewer(self._monitor).look()[0], self._screenshot)
        if self._gif:
            self._film(Moment.END)
            self._gif.finish()

    def _follow(self, _: Moment) -> None:
        self._monitor.collect()

    def _film(self, _: Moment) -> None:
        if self._gif:
            self._gif.add(self._monitor.player.now)

    def _check(self, moment: Moment) -> None:
        if moment is Moment.PACKET:
            crc, screen = self._hash.take()
            if self._hashes:
                self._hashes.write(b"%08x\n" % crc)
            if self.expectation:
                self.expectation.check(crc, screen)
