"""Output files that appear whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from fakeos.errors import InputError


def is_standard_output(path: Path | None) -> bool:
    """If that is redirected to a file, to open or replace the file would lose what it holds."""
    return str(path) in ("-", "/dev/stdout", "/dev/fd/1")


def refuse_existing(path: Path) -> None:
    if path.is_file() and not is_standard_output(path):
        raise InputError(f"{path}: the file exists; --force overwrites it")


def refuse_same(outputs: Iterable[Path | None], inputs: Iterable[str | Path | None]) -> None:
    """No output may be one of the inputs, or another output."""
    taken = {os.path.realpath(path) for path in inputs if path and path != "-"}
    for path in filter(None, outputs):
        if os.path.realpath(path) in taken and (path.is_file() or not path.exists()):
            raise InputError(f"{path}: the command already uses this file for something else")
        taken.add(os.path.realpath(path))


def appearing(path: Path, buffering: int = -1) -> BinaryIO:
    """A file whose content shows as it is written."""
    if is_standard_output(path):
        return os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering)
    return path.open("wb", buffering)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the block succeeds; or a device or pipe."""
    if is_standard_output(path) or (path.exists() and not path.is_file()):
        with appearing(path) as device:
            yield device
        return
    target = Path(os.path.realpath(path))
    with ExitStack() as cleanup:
        try:
            # With no name until it is whole, it leaves nothing behind if the process is killed.
            file = cleanup.enter_context(tempfile.TemporaryFile(dir=target.parent))
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        yield file
        file.seek(0)
        draft = target.with_name(f".wsbe-{os.urandom(4).hex()}")
        cleanup.callback(draft.unlink, missing_ok=True)
        with draft.open("xb") as copy:
            with suppress(OSError):
                shutil.copymode(target, draft)
            shutil.copyfileobj(file, copy)
        draft.replace(target)
