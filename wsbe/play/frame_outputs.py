"""Hands each frame to the outputs that want it. With none, frames cost nothing."""

from contextlib import ExitStack, closing
from pathlib import Path

from wsbe.base.output_files import Draft
from wsbe.play import hashes
from wsbe.play.monitor import Monitor, Viewer
from wsbe.play.outputs import Outputs
from wsbe.play.pictures import write_png
from wsbe.play.player import Moment
from wsbe.play.system import Hashing
from wsbe.traces.formats.chunk import Header


class FrameOutputs:
    """No file appears until `save_pictures` or `save_hashes`. `cleanup` discards the others."""

    def __init__(
        self, monitor: Monitor, outputs: Outputs, header: Header, cleanup: ExitStack
    ) -> None:
        self._monitor, player = monitor, monitor.player
        self._screenshot, self._animation, self._hashes = (
            cleanup.enter_context(closing(Draft(path))) if path else None
            for path in (outputs.screenshot, outputs.gif, outputs.frame_hashes)
        )
        self.expectation = self._gif = None
        self.distinct_hashes: set[int] = set()
        """The first two different hashes, as far as there are any."""
        if outputs.expected:
            folder = outputs.screenshot.parent if outputs.screenshot else Path()
            self.expectation = hashes.Expectation(outputs.expected, folder)
        if self._hashes:
            self._hashes.file.write(hashes.format_settings(header))
        if self._hashes or self.expectation:
            self._hasher = hashes.FrameHasher(monitor, header.ignore or ())
            self._take_hash = self._hasher.take
            if isinstance(player.system, Hashing) and not header.ignore:
                # Its own scanner has the hash already, so a second one would double the work.
                self._take_hash = player.system.take_hash
            player.on_frame.append(self._check)
        if self._animation:
            from wsbe.play.gif import GIF_INTERVAL, GifWriter  # Only a GIF pays for loading Pillow.

            self._gif = gif = GifWriter(self._animation.file, Viewer(monitor))
            player.on_frame.append(lambda _: gif.add(player.now))
            player.frame_interval = GIF_INTERVAL
        if monitor.overlay:
            monitor.collect()
            player.on_frame.append(lambda _: monitor.collect())

    def save_pictures(self) -> None:
        if self._screenshot:
            write_png(Viewer(self._monitor).look()[0], self._screenshot.file)
            self._screenshot.publish()
        if self._gif and self._animation:
            self._gif.finish(self._monitor.player.now)
            self._animation.publish()

    def save_hashes(self, rasterizer: str | None) -> None:
        if self._hashes:
            self._hashes.file.write(hashes.format_rasterizer(rasterizer))
            self._hashes.publish()

    def _check(self, moment: Moment) -> None:
        if moment is not Moment.PASSING:
            crc = self._take_hash()
            if len(self.distinct_hashes) < 2:
                self.distinct_hashes.add(crc)
            if self._hashes:
                self._hashes.file.write(hashes.format_hash(moment, crc))
            if self.expectation:
                self.expectation.check(moment, crc, self._hasher.picture)
