"""One client's conversation: its requests are answered in order, a share of them each turn."""

import os

from fakeos.errors import InputError
from wsbe.client.protocol.codec import ProtocolError
from wsbe.client.protocol.messages import (
    VERSION,
    Attach,
    Create,
    Destroy,
    Goodbye,
    Hello,
    Measure,
    Message,
    Move,
    Popup,
    Present,
    Reply,
    SetAlpha,
    SetCursor,
    SetTitle,
)
from wsbe.desktop.server import limits
from wsbe.desktop.server.connection import DONE, Connection
from wsbe.desktop.server.window_table import WindowTable
from wsbe.desktop.timers import Timer, Timers


class ClientSession:
    def __init__(self, connection: Connection, table: WindowTable, timers: Timers) -> None:
        self.connection = connection
        self._table, self._timers = table, timers
        self._greeted = False
        self._allocating = self._other_work = self._turns_behind = 0
        self._put_off: Message | None = None
        self._patience: Timer | None = None

    @property
    def work(self) -> int:
        """What its last turn took, in the units of `limits`."""
        return self._allocating + self._other_work

    @property
    def behind(self) -> bool:
        """Whether its last turn left requests waiting."""
        return self._put_off is not None

    def serve(self) -> None:
        """Raises EOFError if the client has left, and ProtocolError if it must be dropped."""
        connection = self.connection
        self._allocating = self._other_work = 0
        connection.begin_turn()
        while (message := self._put_off or self._next_request()) and self._may_do(message):
            self._put_off = None
            connection.post(self._answer(message))
        self._put_off = message
        self._turns_behind = self._turns_behind + 1 if message else 0
        if self._turns_behind == limits.FLOOD_TURNS:
            connection.log("is slowed: it floods the server with requests")
        if connection.received and not (message or self._patience):
            self._patience = self._timers.after(limits.HALF_MESSAGE_SECONDS, self._give_up)
        connection.end_turn()

    def close(self, reason: str = "") -> None:
        """Free all that the client holds."""
        self._stop_waiting()
        self.connection.close(reason)
        self._other_work += limits.WORK_A_WINDOW * len(self._table.windows)
        self._table.destroy(*self._table.windows)

    def _next_request(self) -> Message | None:
        try:
            message = self.connection.next_message()
        except EOFError:
            if self.connection.received:
                raise ProtocolError("it left in the middle of a message") from None
            if self._table.windows:
                raise ProtocolError("it was killed, or left without closing") from None
            raise
        if message and self._patience:
            self._stop_waiting()
        return message

    def _give_up(self) -> None:
        self.connection.fail(f"it left half a message for {limits.HALF_MESSAGE_SECONDS} seconds")

    def _stop_waiting(self) -> None:
        if self._patience:
            self._patience.cancel()
            self._patience = None

    def _may_do(self, message: Message) -> bool:
        if self._allocating >= limits.WORK_A_CLIENT and isinstance(
            message, Create | Popup | Attach
        ):
            return False
        return self._other_work < limits.WORK_A_CLIENT

    def _answer(self, message: Message) -> Reply:
        self._other_work += limits.WORK_A_REQUEST
        try:
            self._do(message)
        except ProtocolError:
            raise
        except InputError as refusal:
            return Reply(str(refusal))
        return DONE

    def _do(self, message: Message) -> None:
        table = self._table
        match message:
            case _ if not self._greeted:
                self._greet(message)
            case Present():
                window = table.window(message.window)
                self._allocating += limits.WORK_A_NEW_PIXEL * window.new_pixels()
                self._other_work += window.present(message)
            case Create() | Popup() | Attach():
                self._allocating += limits.WORK_A_WINDOW
                descriptor = self.connection.next_descriptor()
                try:
                    table.allocate(message, descriptor)
                finally:
                    os.close(descriptor)
                self._allocating += limits.WORK_A_NEW_PIXEL * message.width * message.height
            case SetTitle() | SetCursor() | SetAlpha():
                self._other_work += table.set(message)
            case Measure():
                self.connection.post(table.measures())
            case Move():
                table.move(message)
            case Destroy():
                table.destroy(message.window)
                self._other_work += limits.WORK_A_WINDOW
            case Goodbye():
                raise EOFError
            case _:
                raise ProtocolError(f"it sent {type(message).__name__} out of turn")

    def _greet(self, message: Message) -> None:
        if not isinstance(message, Hello):
            raise ProtocolError(f"it began with {type(message).__name__}, not Hello")
        if message.version != VERSION:
            raise ProtocolError(f"it speaks version {message.version}, and the server {VERSION}")
        self._greeted = True
