"""A client written from docs/protocol.md alone, which can also break the rules.

Run as a program, it opens a red window, says "ready", and executes each line of its input.
"""

import ctypes
import fcntl
import mmap
import os
import socket
import struct
import sys
from contextlib import suppress

HELLO, CREATE, ATTACH, PRESENT, MOVE, DESTROY, REPLY, GOODBYE, MOUSE, KEY, FOCUS, RESIZE, CLOSE = (
    range(1, 14)
)
SETTITLE, SETCURSOR, SETALPHA, POPUP, MEASURE, MEASURES = range(14, 20)
MEMORY, WRITE, SWAP = range(20, 23)
LIBC = ctypes.CDLL(None)
MFD_ALLOW_SEALING, F_ADD_SEALS, F_SEAL_SEAL, F_SEAL_SHRINK, F_SEAL_GROW = 2, 1033, 1, 2, 4


def message(kind, *fields):
    body = b"".join(f + b"\0" if isinstance(f, bytes) else struct.pack("<i", f) for f in fields)
    return struct.pack("<HH", 4 + len(body), kind) + body


def memory(width, height, color=0, flags=MFD_ALLOW_SEALING):
    descriptor = LIBC.memfd_create(b"wire", flags)
    os.ftruncate(descriptor, 6 * width * height)
    if color:
        with mmap.mmap(descriptor, 0) as mapped:
            mapped.write(struct.pack("<I", color) * (width * height))
    return descriptor


def sealed(descriptor):
    fcntl.fcntl(descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW)
    fcntl.fcntl(descriptor, F_ADD_SEALS, F_SEAL_SEAL)
    return descriptor


def shrunk(descriptor):
    os.ftruncate(descriptor, 100)
    return descriptor


class Wire(socket.socket):
    def __init__(self, path):
        super().__init__(socket.AF_UNIX)
        self.connect(str(path))

    def say(self, kind, *fields, give=None):
        """Send a message, and give a descriptor away with it."""
        socket.send_fds(self, [message(kind, *fields)], [] if give is None else [give])
        if give is not None:
            os.close(give)

    def open_window(self, x, y, size, color, title=b"wire", give=None):
        give = memory(size, size, color) if give is None else give
        self.say(CREATE, 1, x, y, size, size, 0, title, give=give)
        self.say(PRESENT, 1, 0, 0, size, size, 0)

    def hear(self):
        """The next message's type and body."""
        size, kind = struct.unpack("<HH", self.recv(4, socket.MSG_WAITALL))
        return kind, self.recv(size - 4, socket.MSG_WAITALL)

    def answer(self):
        """The text of the next reply, or of the goodbye."""
        while (heard := self.hear())[0] not in (REPLY, GOODBYE):
            pass
        return heard[1][:-1].decode()


if __name__ == "__main__":
    wire, first = Wire(sys.argv[1]), memory(100, 100, 0xFF0000)
    wire.say(HELLO, 1)
    wire.open_window(0, 0, 100, None, give=os.dup(first))
    print("ready", flush=True)
    for line in sys.stdin:
        with suppress(ConnectionError):
            exec(line)
