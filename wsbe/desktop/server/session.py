"""One client's conversation. The rules in C judge each request, and this does what they grant."""

import os

from fakeos.errors import InputError
from wsbe.client.protocol import WRITE, Reply
from wsbe.desktop.server import limits
from wsbe.desktop.server.connection import DONE, Connection
from wsbe.desktop.server.window_table import WindowTable
from wsbe.desktop.timers import Timer, Timers
from wsbe.kernel import protocol
from wsbe.kernel.protocol import GRANTED, INCOMPLETE, REFUSED, ProtocolError, Rules


class ClientSession:
    def __init__(
        self, connection: Connection, rules: Rules, table: WindowTable, timers: Timers
    ) -> None:
        self.connection = connection
        self._rules, self._table, self._timers = rules, table, timers
        self._turns_behind = 0
        self._timeout: Timer | None = None

    @property
    def work(self) -> int:
        """What its last turn took, in pixels copied."""
        return int(self._rules.c.allocating + self._rules.c.working)

    @property
    def behind(self) -> bool:
        """Whether its last turn left requests waiting."""
        return self._turns_behind > 0

    def serve(self) -> None:
        """Raises EOFError if the client has left, and ProtocolError if it must be dropped."""
        connection, rules = self.connection, self._rules
        connection.begin_turn()
        rules.begin_turn()
        while (verdict := self._next_verdict()) <= REFUSED:
            self._stop_waiting()
            self._answer(verdict)
        if verdict == INCOMPLETE:
            self._turns_behind = 0
            if rules.unread and not self._timeout:
                self._timeout = self._timers.after(protocol.HALF_MESSAGE_SECONDS, self._give_up)
        elif verdict == protocol.PUT_OFF:
            self._stop_waiting()
            self._turns_behind += 1
            if self._turns_behind == limits.FLOOD_TURNS:
                connection.log("is slowed: it floods the server with requests")
        else:
            raise ProtocolError(rules.reason) if verdict == protocol.DROPPED else EOFError
        connection.end_turn()

    def close(self, reason: str = "") -> None:
        """Free all that the client holds."""
        self._stop_waiting()
        self.connection.close(reason)
        self._table.destroy_all()

    def _next_verdict(self) -> int:
        rules = self._rules
        while (verdict := rules.judge() if rules.unread else INCOMPLETE) == INCOMPLETE:
            try:
                data = self.connection.receive()
            except EOFError:
                if reason := rules.reason_for_leaving:
                    raise ProtocolError(reason) from None
                raise
            if not data:
                break
            rules.receive(data)
        return verdict

    def _answer(self, verdict: int) -> None:
        rules, reply = self._rules, DONE
        descriptor = self.connection.next_descriptor() if rules.c.brings_memory else None
        try:
            if verdict == GRANTED:
                self._table.do(descriptor)
            elif verdict == REFUSED:
                reply = Reply(rules.reason)
        except ProtocolError:
            raise
        except InputError as refusal:
            reply = Reply(str(refusal))
        finally:
            if descriptor is not None:
                os.close(descriptor)
        if rules.request.type != WRITE:
            self.connection.post(reply)

    def _give_up(self) -> None:
        self.connection.fail(f"it left half a message for {protocol.HALF_MESSAGE_SECONDS} seconds")

    def _stop_waiting(self) -> None:
        if self._timeout:
            self._timeout.cancel()
            self._timeout = None
