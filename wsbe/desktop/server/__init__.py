"""Serves the Desktop's windows to other processes, over `wsbe.client.protocol`.

The `Server` polls its socket, and gives each client a bounded turn. A `Connection` moves a client's
bytes. The rules in native/server, which the exported server goes by too, cut them into requests and
judge each. The session answers, and the client's table of windows does what was granted.
"""

import sys

from fakeos.errors import InputError

if sys.platform != "linux":
    raise InputError("serving clients needs Linux, for epoll and memfd_create")

from wsbe.desktop.server.loop import Server

__all__ = ["Server"]
