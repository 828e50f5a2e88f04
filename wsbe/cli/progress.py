"""Shows how far a trace has been read, if that takes a while."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from wsbe.base.terminal import warn
from wsbe.traces.formats.source import Source

BAR_AFTER_S = 0.5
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
    if done.wait(BAR_AFTER_S):
        return
    from wsbe.cli.steps import StepsBar  # Only a slow trace pays for loading rich.

    with StepsBar(source.name, source.size, in_bytes=True) as bar:
        while not done.wait(INTERVAL_S):
            bar.show("reading", source.position)
