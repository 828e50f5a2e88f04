"""Opening windows on a Desktop that runs in another process. Start with `connect`."""

from wsbe.client.client import Client, connect
from wsbe.client.link import Disconnected
from wsbe.client.protocol.messages import Action, Close, Event, Focus, Key, Measures, Mouse, Resize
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
