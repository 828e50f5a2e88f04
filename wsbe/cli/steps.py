"""The one progress bar: for the probes of a check, a monkey's events, or the bytes of a trace."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from wsbe.base.terminal import printable


class StepsBar(progress.Progress):
    """Use it in a `with`. It shows only on a terminal."""

    def __init__(self, name: str, total: int | None, in_bytes: bool = False) -> None:
        super().__init__(
            progress.SpinnerColumn(),
            progress.BarColumn(),
            progress.DownloadColumn() if in_bytes else progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn() if in_bytes else progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=not sys.stderr.isatty(),
        )
        self._task, self._name = self.add_task(printable(name), total=total), name

    def show(self, doing: str, done: int) -> None:
        self.update(self._task, description=printable(f"{self._name}: {doing}"), completed=done)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Standard output may be the same terminal, so the bar makes way for it."""
        self.live.stop()
        yield
        self.start()
