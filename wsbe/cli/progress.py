"""A progress bar for a trace that takes a while."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from wsbe.base.terminal import printable, warn
from wsbe.traces.formats.source import Source

PATIENCE_S = 0.5
INTERVAL_S = 0.1


@contextmanager
def showing_progress(source: Source, bar: bool = True) -> Iterator[None]:
    """Show on a terminal how far the block has read, and afterwards the source's notes."""
    done = threading.Event()
    # A thread that looks at the position costs the loop over the packets nothing.
    watcher = threading.Thread(target=_watch, args=(source, done), daemon=True)
    shown = bar and sys.stderr.isatty() and not source.live
    if shown:
        watcher.start()
    try:
        yield
    finally:
        done.set()
        if shown:
            watcher.join()
    for note in source.notes:
        warn(f"{source.name}: {note}")


def _watch(source: Source, done: threading.Event) -> None:
    if done.wait(PATIENCE_S):
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.DownloadColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(printable(source.name), total=source.size)
        while not done.wait(INTERVAL_S):
            bar.update(task, completed=source.position, refresh=True)
