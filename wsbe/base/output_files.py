"""Output files that appear whole or not at all, and never in place of something else."""

import codecs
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
from hashlib import file_digest
from pathlib import Path
from typing import Any, BinaryIO, cast

from fakeos.errors import InputError


class Kind(Enum):
    """What an output is, in words. It replaces only a file of the same kind."""

    PNG = "a PNG"
    GIF = "a GIF"
    HASHES = "a hash file"
    LOG = "a log as wsbe left it"
    """A log can hold anything, so it is known by a digest that is kept beside it."""
    TRACE = "a trace"
    """Input cannot be had again, so a recording replaces nothing."""


_STARTS = {Kind.PNG: (b"\x89PNG\r\n",), Kind.GIF: (b"GIF87a", b"GIF89a")}
_HASH_FILE_LINE = re.compile(
    rb"((key|end)\s+)?(?P<hash>[0-9a-f]{8})|(settle|ignore|qemu) +\d.*|machine +(pc|q35).*|",
    re.IGNORECASE,
)
LONGEST_LINE = 4096


@contextmanager
def writing(path: Path, kind: Kind, force: bool = False) -> Iterator[BinaryIO]:
    """A user's output, which takes the place of `path` if the block succeeds."""
    refuse_to_lose(path, kind, force)
    with replacing(path) as file:
        yield file


@contextmanager
def writing_log(path: Path, force: bool = False) -> Iterator[BinaryIO]:
    """A log, which takes the place of `path` even if the block fails, since it may tell why."""
    refuse_to_lose(path, Kind.LOG, force)
    with closing(Draft(path)) as draft:
        try:
            yield draft.file
        finally:
            if not draft.is_stream:
                draft.file.seek(0)
                with replacing(_digest_path(path)) as note:
                    note.write(_digest(draft.file))
            draft.publish()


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
    if path.stat().st_size and not _is_of_kind(path, kind):
        raise InputError(f"{path}: the file exists and is not {kind.value}; --force overwrites it")


def _is_of_kind(path: Path, kind: Kind) -> bool:
    with path.open("rb") as file:
        if kind is Kind.HASHES:
            return _holds_only_hashes(file)
        if kind is Kind.LOG:
            note = _digest_path(path)
            return note.is_file() and note.read_bytes().strip() == _digest(file)
        return file.read(8).startswith(_STARTS[kind])


def _holds_only_hashes(file: BinaryIO) -> bool:
    """Many files start with eight hex digits, as a linker's map does, so every line counts."""
    has_a_hash = False
    while line := file.readline(LONGEST_LINE):
        text = line.removeprefix(codecs.BOM_UTF8).partition(b"#")[0].strip()
        if not (match := _HASH_FILE_LINE.fullmatch(text)):
            return False
        has_a_hash |= bool(match["hash"])
    return has_a_hash


def _digest_path(log: Path) -> Path:
    """Beside the log, so that a CI job which keeps the log between runs keeps its digest too."""
    target = Path(os.path.realpath(log))
    return target.with_name(f".{target.name}.wsbe-sha256")


def _digest(file: BinaryIO) -> bytes:
    return file_digest(cast(io.BufferedIOBase, file), "sha256").hexdigest().encode()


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
    """Whether a path means standard output. To open it anew would wipe a file that it goes to."""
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
        self.is_stream = is_standard_output(path) or (path.exists() and not path.is_file())
        folder = self._target.parent
        self.file = appearing(path) if self.is_stream else scratch_file(folder, str(path))

    def publish(self) -> None:
        self.file.flush()
        if self.is_stream:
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
