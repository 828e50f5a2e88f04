"""A replay in real time in a window, which can be paused and stepped."""

import threading
from collections.abc import Callable, Iterable, Iterator
from queue import Empty, Queue

from fakeos.clock import MILLISECOND, SECOND
from fakeos.formats.chunk import Chunk, Device
from fakeos.host.events import KeyPressed
from wsbe.play.live import LiveWindow
from wsbe.play.monitor import Monitor
from wsbe.traces.cutting import one_by_one

READ_AHEAD = 256
LONGEST_BURST = 15 * MILLISECOND
"""Of playing without a look at the window."""


def show(monitor: Monitor, chunks: Iterable[Chunk], scale: float, paused: bool, live: bool) -> None:
    """Play to the end, or until the window is closed. `live` input is played as it comes.

    Space pauses, Right takes one packet, and Escape or Q closes.
    """
    with LiveWindow(monitor, "wsbe replay", scale) as window:
        player = _Player(window, monitor, _Feed(one_by_one(chunks), window.display.wake), live)
        player.paused = paused
        while not (window.closed or player.finished):
            player.advance()
            window.show()
            for event in window.wait(player.next_turn()):
                if isinstance(event, KeyPressed):
                    player.press(event.key)


class _Feed:
    """Reads in a thread, since a pipe may keep it waiting for as long as the mouse lies still."""

    def __init__(self, chunks: Iterator[Chunk], wake: Callable[[], None]) -> None:
        self.ended = False
        self._queue: Queue[Chunk | Exception | None] = Queue(READ_AHEAD)
        self._next: Chunk | None = None
        self._wake = wake
        self._reader = threading.Thread(target=self._read, args=(chunks,), daemon=True)
        self._reader.start()

    @property
    def is_far_ahead(self) -> bool:
        return self._queue.qsize() > READ_AHEAD // 4 or not self._reader.is_alive()

    def peek(self) -> Chunk | None:
        """The next chunk, if it has come."""
        if self._next is None and not self.ended:
            try:
                item = self._queue.get_nowait()
            except Empty:
                return None
            if isinstance(item, Exception):
                raise item
            self._next, self.ended = item, item is None
        return self._next

    def drop(self) -> None:
        self._next = None

    def _read(self, chunks: Iterator[Chunk]) -> None:
        end = None
        try:
            for chunk in chunks:
                self._put(chunk)
        except Exception as error:
            end = error
        self._put(end)

    def _put(self, item: Chunk | Exception | None) -> None:
        self._queue.put(item)
        if self._queue.qsize() <= 1:  # or the player has enough to be going on with
            self._wake()


class _Player:
    def __init__(self, window: LiveWindow, monitor: Monitor, feed: _Feed, live: bool) -> None:
        self.feed = feed
        self._live = live
        self._window = window
        self._system = monitor.system
        self.paused = False
        self._packets = 0
        self._behind = 0
        """How far the machine's clock is behind the window's."""
        self._title = ""

    @property
    def finished(self) -> bool:
        return self.feed.ended and not self.paused

    def next_turn(self) -> int | None:
        chunk = self.feed.peek()
        if self.paused or not chunk:
            return 0 if self.finished else None
        due = chunk.time or 0
        return 0 if self._following else min(due, self._system.next_timer or due) + self._behind

    @property
    def _following(self) -> bool:
        """A pipe that is far ahead, or over, carries a recording and not a mouse."""
        return self._live and not self.feed.is_far_ahead

    def press(self, key: str) -> None:
        if key in ("escape", "q"):
            self._window.closed = True
        elif key in ("space", "right"):
            self.paused = key == "right" or not self.paused
            self._behind = self._window.now - self._system.machine.clock.now
        if key == "right":
            packets = self._packets
            while self._packets == packets and (chunk := self.feed.peek()):
                self._play(chunk)

    def advance(self) -> None:
        started = self._window.now
        while not self.paused and (chunk := self.feed.peek()):
            now = self._window.now
            if self._following:
                self._behind = now - (chunk.time or 0)
            if (chunk.time or 0) > now - self._behind:
                self._system.run_until(max(now - self._behind, self._system.machine.clock.now))
                break
            self._play(chunk)
            if now - started > LONGEST_BURST:
                break
        seconds = self._system.machine.clock.now / SECOND
        title = (
            "wsbe replay" + f": paused after packet {self._packets}, {seconds:.3f} s" * self.paused
        )
        if title != self._title:
            self._title = title
            self._window.display.set_title(title)

    def _play(self, chunk: Chunk) -> None:
        self.feed.drop()
        self._packets += chunk.device is Device.MOUSE and len(chunk.data) >= 3
        self._system.play(chunk)
