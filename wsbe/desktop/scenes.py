"""Scenes: what is on the desktop at the start. A built-in one is a module with a `build`."""

import os
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from fakeos.errors import InputError
from wsbe.base.user_code import running
from wsbe.desktop.desktop import Desktop

BUILT_IN = ("desktop", "tutorial", "tiling", "portable", "gizmo", "terminal", "stress", "empty")
DEFAULT = "desktop"

SceneSource = str | os.PathLike[str] | Callable[[Desktop], object]


def build(scene: SceneSource, desktop: Desktop) -> None:
    """Run a built-in scene, the `build` of a Python file, or a function."""
    if callable(scene):
        scene(desktop)
    elif isinstance(scene, str) and scene.lower() in BUILT_IN:
        import_module(f"wsbe.apps.scenes.{scene.lower()}").build(desktop)
    else:
        _build_file(Path(scene), desktop)


def _build_file(path: Path, desktop: Desktop) -> None:
    if not path.is_file():
        raise InputError(f"scene {str(path)!r}: no such file, nor one of {', '.join(BUILT_IN)}")
    with running(path, "scene") as defined:
        if callable(function := defined.get("build")):
            function(desktop)
            return
    raise InputError(f"{path}: a scene needs a function build(desktop)")
