"""One client's socket: bytes and descriptors in, bytes out, and never a wait."""

import os
import select
import socket
import struct
from array import array

from wsbe.base.terminal import warn
from wsbe.client.protocol import Goodbye, Message, Reply, encode
from wsbe.desktop.server import limits
from wsbe.kernel.protocol import ProtocolError

DONE = Reply("")
DONE_BYTES = encode(DONE)
READ_SIZE = 4096
CREDENTIALS = struct.Struct("iII")
ROOM_FOR_DESCRIPTORS = socket.CMSG_SPACE(4 * limits.SPARE_DESCRIPTORS)
# These are plain numbers, because arithmetic on flags is slow.
CLOSE_ON_EXEC, DESCRIPTORS_LOST = int(socket.MSG_CMSG_CLOEXEC), int(socket.MSG_CTRUNC)


class Connection:
    def __init__(self, peer: socket.socket, epoll: select.epoll) -> None:
        peer.setblocking(False)
        credentials = peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, CREDENTIALS.size)
        self.pid = CREDENTIALS.unpack(credentials)[0]
        self.descriptor = peer.fileno()
        self._socket, self._epoll = peer, epoll
        self._descriptors = array("i")
        self._unsent = bytearray()
        self._in_turn = False
        self._backed_up = False
        self._failure = ""
        self._logged: set[str] = set()
        epoll.register(peer, select.EPOLLIN)

    def log(self, text: str) -> None:
        """Say something about this client, once."""
        if text not in self._logged:
            self._logged.add(text)
            warn(f"client {self.pid} {text}")

    def begin_turn(self) -> None:
        """Hold messages back, so that a quick client's next request must wait for a frame."""
        if self._failure:
            raise ProtocolError(self._failure)
        self._in_turn = True

    def end_turn(self) -> None:
        """Send what the client has room for, and ask to be told when it has room for the rest."""
        self._in_turn = False
        self._send()
        if bool(self._unsent) != self._backed_up:
            self._backed_up = not self._backed_up
            writable = select.EPOLLOUT if self._backed_up else 0
            self._epoll.modify(self._socket, select.EPOLLIN | writable)

    def receive(self) -> bytes:
        """Some of what has come, if any has. Raises EOFError if no more ever will."""
        try:
            data, extras, flags, _ = self._socket.recvmsg(
                READ_SIZE, ROOM_FOR_DESCRIPTORS, CLOSE_ON_EXEC
            )
        except BlockingIOError:
            return b""
        except OSError:
            raise EOFError from None
        for _, _, descriptors in extras:
            self._descriptors.frombytes(descriptors)
        if len(self._descriptors) > limits.SPARE_DESCRIPTORS or flags & DESCRIPTORS_LOST:
            raise ProtocolError("it sent more file descriptors than the server can take")
        if not data:
            raise EOFError
        return data

    def next_descriptor(self) -> int:
        """The caller closes it."""
        if not self._descriptors:
            raise ProtocolError("a request came without its shared memory")
        return self._descriptors.pop(0)

    def post(self, message: Message) -> None:
        """Send a message now, or as soon as the client reads on."""
        if self._failure:
            return
        self._unsent += DONE_BYTES if message is DONE else encode(message)
        if len(self._unsent) > limits.UNREAD:
            self.fail(f"it left more than {limits.UNREAD // limits.MIB} MiB of messages unread")
        elif len(self._unsent) > limits.UNREAD_NOTED:
            self.log("is slowed: it is not reading its messages")
        elif not (self._in_turn or self._backed_up):
            self.end_turn()

    def fail(self, reason: str) -> None:
        """Have the next pump drop the client: this may be no moment to close its windows."""
        self._failure = self._failure or reason
        self._socket.shutdown(socket.SHUT_RD)

    def close(self, reason: str) -> None:
        self._unsent += encode(Goodbye(reason))
        self._send()
        self._failure = "closed"
        self._epoll.unregister(self._socket)
        self._socket.close()
        while self._descriptors:
            os.close(self._descriptors.pop())
        self._unsent.clear()

    def _send(self) -> None:
        try:
            if self._unsent:
                del self._unsent[: self._socket.send(self._unsent, socket.MSG_NOSIGNAL)]
        except BlockingIOError:
            pass
        except OSError:
            self._socket.shutdown(socket.SHUT_RD)  # It can hear no more, so it has left.
