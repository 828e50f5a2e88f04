"""The replay loop, the same for the Desktop and for a user's C program."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from fakeos.errors import InputError
from fakeos.formats.chunk import Chunk
from fakeos.geometry import Rect
from wsbe.base.output_files import refuse_same, replacing
from wsbe.base.terminal import warn
from wsbe.play.expectation import Expectation
from wsbe.play.hashes import FrameHash
from wsbe.play.monitor import Monitor, Overlay
from wsbe.play.pictures import Gif, write_png
from wsbe.play.system import System


@dataclass(frozen=True)
class Outputs:
    """What a replay is to show, write and check."""

    screenshot: Path | None = None
    frame_hashes: Path | None = None
    expect: Path | None = None
    gif: Path | None = None
    json: bool = False
    show: bool = False
    scale: float = 1.0
    paused: bool = False
    """Whether the window starts so."""

    def refuse_to_overwrite(self, *inputs: str | Path | None) -> None:
        """Raise InputError if an output is one of these files, `expect` or another output."""
        refuse_same((self.screenshot, self.frame_hashes, self.gif), (*inputs, self.expect))


def replay(
    system: System,
    chunks: Iterable[Chunk],
    outputs: Outputs,
    overlay: Overlay | None = None,
    live: bool = False,
) -> bool:
    """Play the chunks, and return False, having said why, if the frames are not those expected.

    If the system raises, the outputs so far are saved first. Bad input leaves all files as they
    were. A window plays `live` chunks as they come, and others at their times.
    """
    failure: Exception | None = None
    with ExitStack() as files:
        camera = _Camera(system, overlay, outputs, files)
        try:
            if outputs.show:
                from wsbe.play.playback import show

                show(camera, chunks, outputs.scale, outputs.paused, live)
            else:
                for chunk in chunks:
                    system.play(chunk)
            system.run_until(system.machine.clock.now)
        except (InputError, OSError):
            raise
        except Exception as error:
            failure = error
        finally:
            system.on_frame = None
        camera.finish()
    if failure:
        raise failure
    if outputs.json:
        print(json.dumps(system.summary()))
    if camera.expectation and (verdict := camera.expectation.verdict()):
        warn(verdict)
        return False
    return True


class _Camera(Monitor):
    """A monitor that hands each frame to the outputs that want it. With none, frames are free."""

    def __init__(
        self, system: System, overlay: Overlay | None, outputs: Outputs, files: ExitStack
    ) -> None:
        super().__init__(system, overlay)
        folder = outputs.screenshot.parent if outputs.screenshot else Path()
        self.expectation = Expectation(outputs.expect, folder) if outputs.expect else None
        self._screenshot, self._hashes, gif = (
            files.enter_context(replacing(path)) if path else None
            for path in (outputs.screenshot, outputs.frame_hashes, outputs.gif)
        )
        self._hash = FrameHash(self.screen) if self._hashes or self.expectation else None
        super().refresh()
        self._gif = Gif(gif, self.picture) if gif else None
        self._in_window = outputs.show
        self._unshown: list[Rect] = []
        if self._hash or self._gif or overlay:
            system.on_frame = self._on_frame

    def refresh(self) -> list[Rect]:
        """For a window, which may show only one frame of several."""
        self._look()
        damage, self._unshown = self._unshown, []
        return damage

    def finish(self) -> None:
        if self._screenshot or self._gif:
            self._look()
        if self._screenshot:
            write_png(self.picture, self._screenshot)
        if self._gif:
            self._gif.finish()

    def _look(self) -> None:
        damage = super().refresh()
        if self._hash:
            self._hash.update(damage)
        if self._gif:
            self._gif.add(self.picture, damage, self.system.machine.clock.now)
        if self._in_window:
            self._unshown += damage

    def _on_frame(self) -> None:
        self._look()
        if self._hash:
            crc = self._hash.value
            if self._hashes:
                self._hashes.write(b"%08x\n" % crc)
            if self.expectation:
                self.expectation.check(crc, self.screen)
