"""Serves the Desktop's windows to other processes, over the protocol in `wsbe.client.protocol`."""

import sys

from fakeos.errors import InputError

if sys.platform != "linux":
    raise InputError("serving clients needs Linux, for epoll and memfd_create")

from wsbe.desktop.server.loop import Server

__all__ = ["Server"]
