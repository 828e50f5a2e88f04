"""Themes by name or by path. A built-in one is a module that defines `theme`, as a user's does."""

import os
from importlib import import_module
from pathlib import Path

from fakeos.errors import InputError
from wsbe.base.user_code import running
from wsbe.ui.frame import new_frame
from wsbe.ui.theme import Theme

BUILT_IN = ("default", "classic")
DEFAULT = "default"

ThemeSource = str | os.PathLike[str] | Theme


def load(source: ThemeSource) -> Theme:
    """A built-in theme, or the one that a Python file defines as `theme`."""
    if isinstance(source, Theme):
        return source
    if isinstance(source, str) and source.lower() in BUILT_IN:
        built_in: Theme = import_module(f"wsbe.apps.themes.{source.lower()}").theme
        return built_in
    if not isinstance(source, str | os.PathLike) or not Path(source).is_file():
        raise InputError(f"theme {str(source)!r}: no such file, nor one of {', '.join(BUILT_IN)}")
    with running(Path(source), "theme") as defined:
        theme = defined.get("theme")
        if isinstance(theme, Theme) and theme.frame:
            new_frame(theme.frame, theme)  # Made here, a fault in it is reported as the file's.
    if not isinstance(theme, Theme):
        raise InputError(f"{source}: a theme file needs a line such as theme = wsbe.Theme(...)")
    return theme
