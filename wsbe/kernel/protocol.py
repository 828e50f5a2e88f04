"""The client protocol's bytes and rules: native/server."""

from typing import Any

from fakeos.errors import InputError
from fakeos.geometry import Rect
from wsbe.kernel.binding import bytes_at, lib, new, rect_from, text_at, view_of

MAX_MESSAGE: int = lib.WK_MAX_MESSAGE
MAX_SIDE: int = lib.WK_MAX_SIDE
HALF_MESSAGE_SECONDS: int = lib.WK_HALF_MESSAGE_MS // 1000

# The kinds of `wk_verdict` that a session tells apart. Those up to REFUSED get an answer.
GRANTED, REFUSED, INCOMPLETE = lib.WK_GRANTED, lib.WK_REFUSED, lib.WK_INCOMPLETE
PUT_OFF, DROPPED = lib.WK_PUT_OFF, lib.WK_DROPPED

_append, _remove, _next_request = lib.append_message, lib.remove_message, lib.wk_next_request
"""These are looked up once, as `lib` is slower at it than a module."""

Lease = Any
"""A `wk_lease`: what the rules know of one window."""


class ProtocolError(InputError):
    """The other side broke the protocol, so the connection cannot go on."""


def write_message(kind: int, values: list[Any]) -> bytearray | None:
    """The bytes of some numbers and encoded texts. Empty if too long; None for a bad number."""
    data = bytearray()
    return data if _append(id(data), kind, id(values)) >= 0 else None


def take_message(received: bytearray) -> tuple[int, list[Any]]:
    """Remove the first message, and return its type and fields. While it is incomplete, type 0."""
    values: list[Any] = []
    if type(received) is not bytearray:
        raise TypeError("messages are taken from a bytearray")
    if (kind := _remove(id(received), id(values))) < 0:
        raise ProtocolError(*values)
    return kind, values


def memory_bytes(width: int, height: int, buffers: int) -> int:
    return int(lib.wk_memory_bytes(width, height, buffers))


def buffer_offset(width: int, height: int, buffer: int) -> int:
    return int(lib.wk_buffer_offset(width, height, buffer))


def new_ledger(screen_width: int, screen_height: int) -> Any:
    """A `wk_ledger` with the usual limits."""
    ledger = new("wk_ledger *")
    lib.wk_start_ledger(ledger, screen_width, screen_height)
    return ledger


class Rules:
    """A `wk_session`, with the bytes that it has yet to judge and the leases that it points at."""

    def __init__(self, ledger: Any) -> None:
        self.c, self._ledger = new("wk_session *", {"ledger": ledger}), ledger
        self.request = self.c.request
        self._leases: dict[int, Lease] = {}
        self._bytes, self._view = b"", view_of(b"")
        self._area = self.c.area
        self.unread = 0
        """How many bytes have come that are no part of a judged request."""

    @property
    def area(self) -> Rect:
        area = self._area
        return Rect(area.x, area.y, area.width, area.height)

    @property
    def reason(self) -> str:
        return text_at(self.c.reason)

    @property
    def reason_for_leaving(self) -> str:
        return text_at(lib.wk_reason_for_leaving(self.c, self.unread))

    @property
    def text(self) -> str:
        """The text of the latest request."""
        return text_at(self.request.texts[0], "replace")

    @property
    def data(self) -> bytes:
        """The bytes of the latest request, which is a Write."""
        return bytes_at(self.request.data, self.request.data_size)

    def receive(self, data: bytes) -> None:
        """Add bytes. The latest request's text and data are then gone."""
        self._bytes = self._bytes[len(self._bytes) - self.unread :] + data
        self._view, self.unread = view_of(self._bytes), len(self._bytes)

    def begin_turn(self) -> None:
        lib.wk_begin_turn(self.c)

    def judge(self) -> int:
        """The `wk_verdict` on the next request."""
        start = self._view + (len(self._bytes) - self.unread)
        verdict: int = _next_request(self.c, start, self.unread)
        if verdict <= REFUSED:
            self.unread -= self.c.taken
        return verdict

    def note_done(self) -> None:
        lib.wk_request_done(self.c, self.c.lease)

    def note_window(self) -> Lease:
        """Note that the latest request has opened a window, and return the lease on that."""
        lease = self._leases[self.request.window] = new("wk_lease *")
        lib.wk_request_done(self.c, lease)
        return lease

    def end_lease(self, number: int) -> None:
        lease = self._leases.pop(number)
        lib.wk_end_lease(self.c, lease)

    def note_arrival(self, presses: int, key: str, modifiers: int, idle_seconds: float) -> None:
        """`key` is the name of the latest press, or empty if that was no key's."""
        idle_ms = min(int(1000 * idle_seconds), lib.WK_TYPING_MS)
        lib.wk_note_arrival(self.c, presses, lib.wk_key_named(key.encode()), modifiers, idle_ms)

    def note_keys(self, presses: int, another_has_keys: bool) -> None:
        lib.wk_note_keys(self.c, presses, another_has_keys)

    def resized(self, lease: Lease, width: int, height: int) -> bool:
        """Note the size of a window's inside. Returns whether the client must be told."""
        return bool(lib.wk_lease_resized(self.c, lease, width, height))

    def popup_area(self, origin: tuple[int, int], screen: tuple[int, int]) -> Rect:
        return rect_from(lib.wk_popup_area(self.c, *origin, *screen))
