"""The listening socket, and the file by which clients find it."""

import os
import socket
import stat
from contextlib import suppress
from pathlib import Path

from fakeos.errors import InputError
from wsbe.desktop.server import limits


class SocketFile:
    """Listens at a path, for its owner alone."""

    def __init__(self, path: Path) -> None:
        self.socket = _unix_socket()
        try:
            _remove_if_stale(path)
            os.fchmod(self.socket.fileno(), 0o600)  # Linux gives the file the socket's mode.
            self.socket.bind(str(path))
            self.socket.listen(limits.CLIENTS)
            self.status = path.stat()
        except OSError as error:
            self.socket.close()
            raise InputError(f"{path}: cannot listen there: {error.strerror or error}") from None
        except InputError:
            self.socket.close()
            raise
        self._path = path.absolute()
        self._spare = self.socket.dup()

    def accept(self) -> socket.socket | None:
        """The next client, if one waits. Raises OSError, having turned it away, if none fits."""
        try:
            return self.socket.accept()[0]
        except BlockingIOError:
            return None
        except OSError:
            # Out of descriptors. Left waiting, the client would wake the server for ever.
            self._spare.close()
            try:
                self.socket.accept()[0].close()
            except BlockingIOError:
                return None
            finally:
                self._spare = self.socket.dup()
            raise

    def close(self) -> None:
        with suppress(OSError):
            if os.path.samestat(self._path.lstat(), self.status):  # Else it is another's by now.
                self._path.unlink()
        self._spare.close()
        self.socket.close()


def _unix_socket() -> socket.socket:
    return socket.socket(socket.AF_UNIX, socket.SOCK_STREAM | socket.SOCK_NONBLOCK)


def _remove_if_stale(path: Path) -> None:
    if not os.path.lexists(path):
        return
    if not stat.S_ISSOCK(path.lstat().st_mode):
        raise InputError(f"{path}: exists and is not a socket, so it was left alone")
    with _unix_socket() as probe:
        try:
            probe.connect(str(path))
        except ConnectionRefusedError:
            path.unlink()
            return
        except BlockingIOError:
            pass  # It listens, but is busy.
    raise InputError(f"{path}: another server is listening there")
