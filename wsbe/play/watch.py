"""`--watch`: builds again when a file is saved, and puts the new system where the old one was."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from fakeos.clock import MILLISECOND, SECOND
from fakeos.errors import InputError
from wsbe.base.terminal import counted, warn
from wsbe.play.player import Player
from wsbe.play.system import SystemFailure
from wsbe.traces.formats.chunk import Chunk

LOOK_EVERY = 100 * MILLISECOND

Built = TypeVar("Built")


class Watcher:
    """Polls, which also sees an editor that saves by renaming, and a folder shared with a VM.

    `files` lists what to watch, and may list more after each build.
    """

    def __init__(self, files: Callable[[], Iterable[Path]]) -> None:
        self._files = files
        self._stamps: dict[Path, object] = {}

    def poll(self, build: Callable[[], Built]) -> Built | None:
        """Build if a file has changed since the last build. None if none has, or if that fails."""
        stamps = self._look()
        if stamps == self._stamps:
            return None
        try:
            return build()
        except (InputError, FileNotFoundError) as error:
            warn(f"{error}; waiting for a save")
            return None
        finally:
            # The stamps from before the build win, so that a save during it is not missed.
            self._stamps = {path: stamps.get(path, new) for path, new in self._look().items()}

    def wait(self, build: Callable[[], Built]) -> Built:
        while (built := self.poll(build)) is None:
            time.sleep(LOOK_EVERY / SECOND)
        return built

    def _look(self) -> dict[Path, object]:
        return {path: _stamp(path) for path in self._files()}


class Reloader:
    """Keeps a player's input, to replay it after each save. The player outlasts a failure."""

    def __init__(self, player: Player, watcher: Watcher, build: Callable[[], object]) -> None:
        self._player, self._watcher, self._build = player, watcher, build
        self._history: list[Chunk] = []
        self._reported: SystemFailure | None = None
        player.on_input.append(self._history.append)
        player.on_failure = self._report

    def poll(self) -> bool:
        return self._watcher.poll(self._reload) is not None

    def _reload(self) -> Player:
        self._build()
        self._player.start_over(self._history)
        warn(f"rebuilt, and replayed {counted(self._player.packets, 'packet')}")
        return self._player

    def _report(self, failure: SystemFailure) -> None:
        if failure is not self._reported:
            self._reported = failure
            failure.report()
            warn("waiting for a save")


def _stamp(path: Path) -> object:
    with suppress(OSError):
        stat = path.stat()
        return stat.st_ino, stat.st_size, stat.st_mtime_ns
    return None
