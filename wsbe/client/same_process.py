"""Lets one thread be both server and client: waiting for a reply, the client pumps the server."""

import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from weakref import WeakValueDictionary

_servers: "WeakValueDictionary[tuple[int, int, int], LocalServer]" = WeakValueDictionary()


class LocalServer:
    """A server in this process. It belongs to the thread that pumped it last."""

    def __init__(
        self,
        socket_file: os.stat_result,
        serve: Callable[[], None],
        lock: AbstractContextManager[object],
    ) -> None:
        self.lock = lock
        self._serve = serve
        self._owner = threading.current_thread()
        self._serving = False
        _servers[_key(socket_file)] = self

    @staticmethod
    def at(socket_file: os.stat_result) -> "LocalServer | None":
        return _servers.get(_key(socket_file))

    def pump(self) -> None:
        with self.lock:
            if self._serving:
                raise RuntimeError("a handler that the server set off cannot wait for the server")
            self._owner, self._serving = threading.current_thread(), True
            try:
                self._serve()
            finally:
                self._serving = False

    def pump_unless_another_does(self) -> bool:
        """Returns whether it pumped."""
        with self.lock:
            ours = self._owner is threading.current_thread() or not self._owner.is_alive()
            if ours:
                self.pump()
            return ours


def _key(socket_file: os.stat_result) -> tuple[int, int, int]:
    return os.getpid(), socket_file.st_dev, socket_file.st_ino  # A forked child finds none.
