"""Serves the Desktop's windows to other processes, over the protocol in `wsbe.protocol`."""

from wsbe.server.loop import Server

__all__ = ["Server"]
