"""Serves the Desktop's windows to other processes, over `wsbe.client.protocol`.

The `Server` polls its socket, and gives each client a bounded turn. A `Connection` cuts a client's
bytes into messages, and its session answers each request from that client's table of windows.
Pixels are copied out of shared memory when they are presented, so no client can spoil a frame.
"""

import sys

from fakeos.errors import InputError

if sys.platform != "linux":
    raise InputError("serving clients needs Linux, for epoll and memfd_create")

from wsbe.desktop.server.loop import Server

__all__ = ["Server"]
