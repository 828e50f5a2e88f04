"""Runs a user's Python file, such as a scene or a theme."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from fakeos.errors import InputError

HANDLER_NOTE = "Raised in a handler that the desktop called."


@contextmanager
def running(path: Path, name: str) -> Iterator[dict[str, Any]]:
    """Give what the file defines. An exception, there or in the block, names its line."""
    folder = str(path.resolve().parent)
    if folder not in sys.path:
        sys.path.insert(0, folder)  # As `python scene.py` does, for its imports.
    try:
        yield runpy.run_path(str(path), run_name=name)
    except (Exception, SystemExit) as error:
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise InputError(f"{_place(error, path)}: {type(error).__name__}: {cause}") from error


def is_ours(filename: str) -> bool:
    """Whether a file is wsbe's own. The built-in apps are written as a user's, and count as one."""
    package, path = Path(__file__).parent.parent, Path(filename)
    return path.is_relative_to(package) and not path.is_relative_to(package / "apps")


def _place(error: BaseException, path: Path) -> str:
    """The last line of the file that an exception passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.filename == str(path) and error.lineno:
        lines.append(error.lineno)
    return f"{path}:{lines[-1]}" if lines else str(path)
