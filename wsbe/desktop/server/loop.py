"""Takes clients in, gives each its turn, and drops those that misbehave."""

import os
import resource
import select
from pathlib import Path

from wsbe.base.terminal import warn
from wsbe.client.same_process import LocalServer
from wsbe.desktop.desktop import Desktop
from wsbe.desktop.server import limits
from wsbe.desktop.server.connection import Connection
from wsbe.desktop.server.session import ClientSession
from wsbe.desktop.server.socket_file import SocketFile
from wsbe.desktop.server.window_table import WindowTable
from wsbe.kernel.protocol import ProtocolError, Rules, new_ledger

ARRIVALS_A_PUMP = 128


class Server:
    """Listens on a Unix socket. It has no thread of its own: all its work is done in `pump`."""

    def __init__(self, desktop: Desktop, path: str | os.PathLike[str]) -> None:
        self.ledger = new_ledger(desktop.width, desktop.height)
        """The limits on windows and memory, and what all clients hold."""
        _allow_descriptors(limits.DESCRIPTORS + self.ledger.windows_in_all)
        self._desktop = desktop
        self._file = SocketFile(Path(path))
        self._epoll = select.epoll()
        self._epoll.register(self._file.socket, select.EPOLLIN)
        self._behind = os.eventfd(0, os.EFD_CLOEXEC | os.EFD_NONBLOCK)
        """Readable while a pump has left work over."""
        self._epoll.register(self._behind, select.EPOLLIN)
        self._waiting: dict[ClientSession, None] = {}
        """The queue for a turn."""
        self._sessions: dict[int, ClientSession] = {}
        self._local = LocalServer(self._file.status, self._serve, desktop.lock)

    @property
    def clients(self) -> int:
        """How many are connected."""
        return len(self._sessions)

    def fileno(self) -> int:
        """A file descriptor that is readable while `pump` has work to do."""
        return self._epoll.fileno()

    def pump(self) -> None:
        """Handle what is waiting, up to a bounded amount of work. It never blocks."""
        self._local.pump()

    def close(self) -> None:
        """Disconnect every client, close their windows, and remove the socket."""
        with self._local.lock:
            if not self._epoll.closed:
                self._file.close()
                while self._sessions:
                    self._sessions.popitem()[1].close()
                self._waiting.clear()
                self._epoll.close()
                os.close(self._behind)

    def _serve(self) -> None:
        if self._epoll.closed:
            return
        waiting, was_behind = self._waiting, bool(self._waiting)
        for descriptor, _ in self._epoll.poll(0, limits.CLIENTS + 2):
            if session := self._sessions.get(descriptor):
                waiting[session] = None
            elif descriptor != self._behind:
                self._admit()
        work = 0
        for session in list(waiting):
            if work >= limits.WORK_A_PUMP:
                break
            del waiting[session]
            self._give_turn(session)
            work += session.work
        if waiting and not was_behind:
            os.eventfd_write(self._behind, 1)
        elif was_behind and not waiting:
            os.eventfd_read(self._behind)

    def _give_turn(self, session: ClientSession) -> None:
        try:
            session.serve()
            if session.behind:
                self._waiting[session] = None
        except EOFError:
            self._drop(session)
        except ProtocolError as error:
            self._drop(session, str(error))

    def _admit(self) -> None:
        for _ in range(ARRIVALS_A_PUMP):
            try:
                peer = self._file.accept()
            except OSError as error:
                warn(f"a client was turned away: {error.strerror}")
                break
            if not peer:
                break
            connection, rules = Connection(peer, self._epoll), Rules(self.ledger)
            table = WindowTable(self._desktop, rules, connection.post)
            session = ClientSession(connection, rules, table, self._desktop.timers)
            self._sessions[connection.descriptor] = session
            if self.clients > limits.CLIENTS:
                self._drop(session, f"the server takes at most {limits.CLIENTS} clients")
            else:
                self._waiting[session] = None

    def _drop(self, session: ClientSession, reason: str = "") -> None:
        if reason:
            session.connection.log(f"was dropped: {reason}")
        del self._sessions[session.connection.descriptor]
        session.close(reason)


def _allow_descriptors(count: int) -> None:
    """Each window's mapping holds a descriptor, and the usual soft limit is only 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft < count:
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(count, hard), hard))
