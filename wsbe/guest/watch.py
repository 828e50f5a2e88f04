"""`--watch`: builds again when a file is saved, and puts the new guest where the old one was."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from fakeos.clock import MILLISECOND, SECOND
from fakeos.errors import InputError
from fakeos.video import Mode
from wsbe.base.terminal import warn
from wsbe.guest.build import Builder, Program
from wsbe.guest.failure import GuestFailed
from wsbe.guest.process import Settings
from wsbe.guest.system import Guest, Turn

LOOK_EVERY = 100 * MILLISECOND


class Watcher:
    """Polls, which also sees an editor that saves by renaming, and a folder shared with a VM."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._stamps: dict[Path, object] = {}

    def poll(self) -> Program | None:
        """A new program, if a file has changed since the last call and they all compile."""
        builder = self._builder
        stamps = {path: _stamp(path) for path in (*builder.files, *builder.headers)}
        if stamps == self._stamps:
            return None
        try:
            return builder.build()
        except (InputError, FileNotFoundError) as error:
            warn(f"{error}; waiting for a save")
            return None
        finally:
            # Stamps from before the build, so that a save during it is not missed.
            self._stamps = {path: _stamp(path) for path in builder.headers} | stamps

    def wait(self) -> Program:
        while not (program := self.poll()):
            time.sleep(LOOK_EVERY / SECOND)
        return program

    def repeat(self, run: Callable[[Program], object]) -> NoReturn:
        while True:
            run(self.wait())
            warn("waiting for a save; Ctrl+C ends")


class WatchedGuest(Guest):
    """A live guest that outlasts its failures, since the next save may mend them."""

    def __init__(
        self, watcher: Watcher, mode: Mode, settings: Settings, pointer: tuple[int, int] | None
    ) -> None:
        self._watcher = watcher
        self._history: list[Turn] = []
        self._reported: GuestFailed | None = None
        self._next_look = 0
        super().__init__(watcher.wait(), mode, settings, pointer)

    @property
    def next_timer(self) -> int:
        return self._next_look

    def run_until(self, time: int) -> None:
        if time >= self._next_look:
            self._next_look = time + LOOK_EVERY
            if program := self._watcher.poll():
                self._reboot(program)
        super().run_until(time)

    def _reboot(self, program: Program) -> None:
        self._process.close()
        self._boot(program)
        for turn in self._history:
            super()._give(turn)
        warn(f"rebuilt, and replayed {self.packets:,} packets")

    def _give(self, turn: Turn) -> None:
        self._history.append(turn)
        super()._give(turn)

    def _heed_failure(self) -> None:
        if self.failure and self.failure is not self._reported:
            self._reported = self.failure
            self.failure.report()
            warn("waiting for a save")


def _stamp(path: Path) -> object:
    with suppress(OSError):
        stat = path.stat()
        return stat.st_ino, stat.st_size, stat.st_mtime_ns
    return None
