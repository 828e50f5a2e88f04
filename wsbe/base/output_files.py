"""Output files that appear whole or not at all, and never in place of something else."""

import io
import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from enum import Enum
from pathlib import Path
from typing import Any, BinaryIO

from fakeos.errors import InputError


class Kind(Enum):
    """What an output is, and how a file of that kind starts. Only such a file is replaced."""

    PNG = "a PNG", rb"\x89PNG\r\n"
    GIF = "a GIF", rb"GIF8[79]a"
    HASHES = "a hash file", rb"(\s*(#|settle|ignore|qemu).*\n)*\s*(key |end )?[0-9a-fA-F]{8}\s"
    TRACE = "", b""
    """Input cannot be had again, so a recording replaces nothing."""


@contextmanager
def writing(path: Path, kind: Kind, force: bool = False) -> Iterator[BinaryIO]:
    """A user's output, which takes the place of `path` if the block succeeds."""
    refuse_to_lose(path, kind, force)
    with replacing(path) as file:
        yield file


def refuse_to_lose(path: Path, kind: Kind, force: bool) -> None:
    """Raise InputError if there is a file at `path` that the user may not mean to replace."""
    if is_standard_output(path) or not path.is_file():
        return
    # Replacing a file needs no right to write to it, and root has that right anyway.
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"{path}: the file is read-only")
    if force:
        return
    if kind is Kind.TRACE:
        raise InputError(f"{path}: the file exists; --force overwrites it")
    called, start = kind.value
    with path.open("rb") as file:
        head = file.read(4096)
    if head and not re.match(start, head):
        raise InputError(f"{path}: the file exists and is not {called}; --force overwrites it")


def refuse_same(outputs: Iterable[Path | None], inputs: Iterable[str | Path | None]) -> None:
    """No output may be one of the inputs, or another output, by whatever name or link."""
    taken = {_identity(0 if path == "-" else path) for path in inputs if path}
    for path in filter(None, outputs):
        identity = _identity(1 if is_standard_output(path) else path)
        if identity is not None and identity in taken:
            raise InputError(f"{path}: the command already uses this file for something else")
        taken.add(identity)


def _identity(file: int | str | Path) -> object:
    """None for a device or pipe, where writing destroys nothing."""
    try:
        status = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except OSError:
        return None if isinstance(file, int) else os.path.realpath(file)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def is_standard_output(path: Path | None) -> bool:
    """If that is redirected to a file, to open or replace the file would lose what it holds."""
    return str(path) in ("-", "/dev/stdout", "/dev/fd/1")


class _NamedFile(io.FileIO):
    """Python's errors from `write`, such as a full disk, do not say which file it was."""

    def write(self, data: Any, /) -> int:
        with _naming(self.name):
            return super().write(data)


@contextmanager
def _naming(path: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def appearing(path: Path) -> BinaryIO:
    """A file whose content shows as it is written and flushed."""
    raw = _NamedFile(os.dup(sys.stdout.fileno()) if is_standard_output(path) else path, "w")
    raw.name = str(path)
    return io.BufferedWriter(raw)


def scratch_file(folder: Path | None, name: str) -> BinaryIO:
    """A file that no folder lists, so it leaves nothing behind. Errors call it `name`."""
    with _naming(name), tempfile.TemporaryFile(dir=folder) as file:
        raw = _NamedFile(os.dup(file.fileno()), "r+")
    raw.name = name
    return io.BufferedRandom(raw)


class Draft:
    """An output that takes the place of `path` only if it is published. Close it in any case.

    A device or a pipe has nothing to lose, so it is written to at once.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._target = path, Path(os.path.realpath(path))
        self._is_stream = is_standard_output(path) or (path.exists() and not path.is_file())
        folder = self._target.parent
        self.file = appearing(path) if self._is_stream else scratch_file(folder, str(path))

    def publish(self) -> None:
        self.file.flush()
        if self._is_stream:
            return
        self.file.seek(0)
        copy = self._target.with_name(f".wsbe-{os.urandom(4).hex()}")
        try:
            with _naming(self._path):
                with copy.open("xb") as file:
                    with suppress(OSError):
                        shutil.copymode(self._target, copy)
                    shutil.copyfileobj(self.file, file)
                copy.replace(self._target)
        finally:
            copy.unlink(missing_ok=True)

    def close(self) -> None:
        self.file.close()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft that is published if the block succeeds."""
    with closing(Draft(path)) as draft:
        yield draft.file
        draft.publish()
