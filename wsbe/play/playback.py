"""A replay in real time in a window, which can be paused and stepped."""

import threading
from collections.abc import Callable, Iterable, Iterator
from queue import Empty, Queue

from fakeos.clock import MILLISECOND, SECOND
from fakeos.host.events import HostEvent, KeyPressed
from wsbe.play.window import LiveWindow
from wsbe.traces.formats.chunk import Chunk

READ_AHEAD = 256
LONGEST_BURST = 15 * MILLISECOND
"""How long it plays without a look at the window, when it has fallen behind."""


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

    def take(self) -> Chunk:
        """The chunk that `peek` has just shown."""
        chunk, self._next = self._next, None
        assert chunk
        return chunk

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
        if self._queue.qsize() <= 1:  # With more waiting, the player is awake already.
            self._wake()


class Playback:
    """Plays a trace in a window at its times, or a `live` one as it comes. Chunks need times.

    Space pauses, Right takes one packet, and Escape or Q closes the window.
    """

    def __init__(
        self, window: LiveWindow, chunks: Iterable[Chunk], paused: bool, live: bool
    ) -> None:
        self._window, self._player = window, window.player
        self._feed = _Feed(iter(chunks), window.display.wake)
        self._paused, self._live = paused, live

    @property
    def has_ended(self) -> bool:
        return not self._feed.peek() and self._feed.ended

    def next_turn(self) -> int | None:
        self._window.set_status(self._status())
        chunk = self._feed.peek()
        if self._paused or not (chunk or self._feed.ended):
            return None
        if not chunk or self._following:
            return 0
        due, wake = chunk.time or 0, self._player.next_wake
        return due if wake is None else min(due, wake)

    def take_turn(self, events: list[HostEvent]) -> None:
        for event in events:
            if isinstance(event, KeyPressed):
                self._press(event.key)
        if not self._paused:
            self._play_what_is_due()
            self._window.closed |= self._feed.ended

    @property
    def _following(self) -> bool:
        """A pipe that is far ahead, or over, carries a recording and not a mouse."""
        return self._live and not self._feed.is_far_ahead

    def _status(self) -> str:
        packets, seconds = self._player.packets, self._player.now / SECOND
        return f"paused after packet {packets}, {seconds:.3f} s" if self._paused else ""

    def _press(self, key: str) -> None:
        if key in ("escape", "q"):
            self._window.closed = True
        elif key in ("space", "right"):
            self._paused = key == "right" or not self._paused
            self._window.now = self._player.now
        if key == "right":
            packets = self._player.packets
            while self._player.packets == packets and self._feed.peek():
                self._player.play(self._feed.take())
            self._player.screenshot()  # It lets a system that draws slowly finish the frame.

    def _play_what_is_due(self) -> None:
        window = self._window
        started = window.now
        while chunk := self._feed.peek():
            if self._following:
                window.now = started = chunk.time or 0
            now = window.now
            if (chunk.time or 0) > now:
                self._player.run_until(now)
                return
            self._player.play(self._feed.take())
            if now - started > LONGEST_BURST:
                return
