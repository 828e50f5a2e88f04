"""Scenes: what is on the desktop at the start. A built-in one is a module with a `build`."""

import os
import runpy
import sys
import traceback
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from fakeos.errors import InputError
from wsbe.desktop.desktop import Desktop

BUILT_IN = ("desktop", "tutorial", "gizmo", "stress", "empty")
DEFAULT = "desktop"

Scene = str | os.PathLike[str] | Callable[[Desktop], object]


def build(scene: Scene, desktop: Desktop) -> None:
    """Run a built-in scene, the `build` of a Python file, or a function."""
    if callable(scene):
        scene(desktop)
    elif isinstance(scene, str) and scene.lower() in BUILT_IN:
        import_module(f"wsbe.scenes.{scene.lower()}").build(desktop)
    else:
        _build_file(Path(scene), desktop)


def _build_file(path: Path, desktop: Desktop) -> None:
    if not path.is_file():
        raise InputError(f"scene {str(path)!r}: no such file, nor one of {', '.join(BUILT_IN)}")
    sys.path.insert(0, str(path.resolve().parent))  # As `python scene.py` does, for its imports.
    try:
        function = runpy.run_path(str(path), run_name="scene").get("build")
        if callable(function):
            function(desktop)
            return
    except Exception as error:
        cause = error.msg if isinstance(error, SyntaxError) else error
        raise InputError(f"{_place(error, path)}: {type(error).__name__}: {cause}") from error
    raise InputError(f"{path}: a scene needs a function build(desktop)")


def _place(error: Exception, path: Path) -> str:
    """The last line of the scene's file that an exception passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    if isinstance(error, SyntaxError) and error.filename == str(path) and error.lineno:
        lines.append(error.lineno)
    return f"{path}:{lines[-1]}" if lines else str(path)
