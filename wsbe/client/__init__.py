"""Opens windows on a Desktop that runs in another process. Start with `connect`.

A `Window` here is a piece of memory that the server shares. The client draws in it, and `present`
has the server copy it to the screen. Each request waits for its reply, and the events that come
meanwhile are kept for `Client.events`.
"""

from wsbe.client.client import Client, connect
from wsbe.client.link import Disconnected
from wsbe.client.protocol import Action, Close, Event, Focus, Key, Measures, Mouse, Resize
from wsbe.client.remote_window import Window

__all__ = [
    "Action",
    "Client",
    "Close",
    "Disconnected",
    "Event",
    "Focus",
    "Key",
    "Measures",
    "Mouse",
    "Resize",
    "Window",
    "connect",
]
