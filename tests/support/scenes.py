"""Exports the two scenes that the tests hold C and Python to."""

import shutil

from tests.support.tools import DATA, ROOT
from wsbe import port

SCENES = {
    "myos": ROOT / "docs" / "example" / "myos.py",
    "everything": DATA / "scenes" / "everything.py",
}


def export_scene(folder, name, theme="default", mode="640x480x32"):
    """With its callbacks filled in, if it has any."""
    port.export(folder, theme=theme, scene=SCENES[name], mode=mode)
    if (callbacks := SCENES[name].with_name(f"{name}_callbacks.c")).exists():
        shutil.copy(callbacks, folder / "scene_callbacks.c")
    return folder
