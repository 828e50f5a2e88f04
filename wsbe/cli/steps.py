"""A progress bar for a command that works on a booted OS in many steps."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from wsbe.base.terminal import printable


class StepsBar(progress.Progress):
    """Use it in a `with`. It shows only on a terminal."""

    def __init__(self, name: str, total: int) -> None:
        super().__init__(
            progress.SpinnerColumn(),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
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
