"""Exports the C kernel, the window manager, a theme, a scene and an example into a user's folder.

The C files are copied. A theme is Python code, so it is *baked*: its frame and buttons are drawn,
cut into nine slices and written as C arrays. The C code then draws from those slices, and the
export is refused if a pixel differs. A list of hashes lets a later export keep the user's changes.

A scene brings the widgets with it. `scene` says how its windows become C.
"""

import os
import re
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from fakeos.errors import InputError
from fakeos.video import DEFAULT_MODE
from wsbe.base.native_sources import KERNEL, LICENSE, NATIVE, TERMINAL, WIDGETS, WM
from wsbe.base.output_files import replacing
from wsbe.base.terminal import warn
from wsbe.desktop import scenes, themes
from wsbe.port.key_table import key_table
from wsbe.port.scene import SCENE_FILES, ExportedScene, export_scene
from wsbe.port.scene.callbacks import CALLBACKS, HEADING
from wsbe.port.scene.source import HEADER, TERMINAL_HEADER
from wsbe.port.theme import IS_DEFAULT, THEME, theme_files
from wsbe.port.widget_theme import WIDGET_THEME, widget_theme
from wsbe.ui.theme import DEFAULT, Theme

EXAMPLE = "example"
SCENE_EXAMPLE = f"{EXAMPLE}/scene.c"
KEY_TABLE = "wm_keymap.c"
GUIDE = "PORTING.md"
MANIFEST = ".wsbe-export"
"""What was exported, as `sha256sum` lists it. It tells an old version from the user's change."""

_EXAMPLE_FILES = ("example/Makefile", "example/*.[ch]", "example/x86/*.[chS]", "example/x86/*.ld")
_SERVER_FILES = ("server/*.[ch]", "client/remote*.[ch]", "programs/*.[ch]", "programs/Makefile")
_MANIFEST_LINE = re.compile(r"([0-9a-f]{64})  ((?:\w+/)*\w[\w.-]*)")

Contents = dict[str, bytes]
Digests = dict[str, str]


class Export(NamedTuple):
    """What an export did, as names within its folder."""

    written: list[str]
    kept: list[str]
    """Changed by the user, and left as they are."""
    removed: list[str]
    """Exported earlier, never changed, and no longer part of the kernel or the example."""


class SceneExport(Export):
    """What an export with a scene did."""

    left_behind: list[str]
    """A line for each thing in the scene that C does not have."""
    to_fill_in: list[str]
    """The callbacks that it has added, empty, to the file of callbacks."""


def export(
    folder: str | os.PathLike[str],
    example: bool | None = None,
    theme: themes.ThemeSource | None = None,
    characters: str = "",
    scene: scenes.SceneSource | None = None,
    mode: str | int = DEFAULT_MODE,
    server: bool = False,
) -> Export:
    """Write the C code, a theme, the licences, the guide and the example; or bring them up to date.

    A file that the user has changed is kept. If this version has changed it too, the result would
    be a mix of two kernels: InputError is raised, and nothing is written.

    The example stays out once it has been left out or deleted, unless `example` is True. Without
    `theme`, the one that was exported before stays. Its fonts hold Latin-1 and `characters`.

    A `scene` is built on a screen of that `mode`, and the result is then a `SceneExport`. Without
    one, any that was exported before stays.

    `server` adds the window server, the client library, the terminal and their programs. They too
    stay once they are there.
    """
    root = Path(folder)
    old = _read_manifest(root / MANIFEST)
    if example is None:
        example = not old or (any(map(_is_example, old)) and os.path.lexists(root / EXAMPLE))
    server = server or "server/server.h" in old
    look = themes.load(themes.DEFAULT if theme is None else theme)
    exported, texts = None, {}
    if scene is not None:
        exported = export_scene(scene, look, mode, characters)
        if theme is None and exported.theme is DEFAULT:
            _refuse_to_lose_theme(root, "a scene would replace")
        texts = exported.files
    elif theme is not None and HEADER in old:
        raise InputError(f"{root}: it holds a scene, which must follow the theme: give --scene too")
    elif server and (theme is not None or WIDGET_THEME not in old):
        if theme is None:
            _refuse_to_lose_theme(root, "the programs need")
        texts = _theme_for_programs(look, characters)
    elif theme is not None or THEME not in old or not (root / THEME).exists():
        texts = theme_files(look, characters)
    has_terminal = TERMINAL_HEADER in (texts.get(HEADER) or _text_of(root / HEADER))
    contents = _copied(example, scene is not None or HEADER in old, has_terminal, server)
    contents |= {name: text.encode() for name, text in {KEY_TABLE: key_table(), **texts}.items()}
    new = {name: sha256(data).hexdigest() for name, data in contents.items()}
    new |= {name: old[name] for name in SCENE_FILES if name in old and name not in new}
    _refuse_non_folders(root, new)
    plan = _plan(root, old, new, contents, example)
    if exported:
        plan = _add_callbacks(plan, root, exported)
    _carry_out(plan, root, contents, example)
    if old != new:
        _write(root / MANIFEST, "".join(f"{new[name]}  {name}\n" for name in new).encode())
    return plan


def _refuse_to_lose_theme(root: Path, why: str) -> None:
    """Only a theme's data is in the folder, so one that is to stay must be named again."""
    if (root / THEME).is_file() and IS_DEFAULT not in _text_of(root / THEME):
        raise InputError(f"{root}: it holds a theme, which {why}: give --theme too")


def _theme_for_programs(look: Theme, characters: str) -> dict[str, str]:
    """A theme with the looks of the widgets, which programs may use though there is no scene."""
    left_behind: list[str] = []
    texts = theme_files(look, characters, typed_in=("console_font", "font"))
    texts[WIDGET_THEME] = widget_theme(look, characters, left_behind)
    for line in left_behind:
        warn(line)
    return texts


def _add_callbacks(plan: Export, root: Path, exported: ExportedScene) -> SceneExport:
    """Add the new ones to the end of the user's file. An older one may now be in another file."""
    path = root / CALLBACKS
    known = _text_of(path) + _text_of(root / HEADER) if path.exists() else ""
    added = [callback for callback in exported.callbacks if not callback.is_named_in(known)]
    start = path.read_bytes() if path.exists() else HEADING.encode()
    result = SceneExport(*plan)
    result.left_behind, result.to_fill_in = exported.left_behind, [each.name for each in added]
    if added or not path.exists():
        _write(path, start + "".join(callback.stub for callback in added).encode())
    return result


def _text_of(path: Path) -> str:
    return path.read_text("utf-8", errors="replace") if path.is_file() else ""


def _plan(root: Path, old: Digests, new: Digests, contents: Contents, example: bool) -> Export:
    """Compare three versions of each file: the last export's, this one's, and the folder's."""
    found = {name: _digest(root / name) for name in new | old if os.path.lexists(root / name)}
    kept = [name for name in found if found[name] not in (old.get(name), new.get(name))]
    still_exported = [name for name in kept if example or not _is_example(name)]
    if clashes := [name for name in still_exported if old.get(name) != new.get(name)]:
        raise InputError(
            f"{root}: nothing was written, so as not to lose your own {', '.join(clashes)}; "
            "export to an empty folder and merge"
        )
    written = [name for name in contents if name not in kept and found.get(name) != new[name]]
    return Export(written, kept, [name for name in found if name not in new and name not in kept])


def _carry_out(plan: Export, root: Path, contents: Contents, example: bool) -> None:
    for name in plan.written:
        _write(root / name, contents[name])
    for name in plan.removed:
        (root / name).unlink()
    for emptied in () if example else (root / EXAMPLE / "x86", root / EXAMPLE):
        with suppress(OSError):  # It is gone already, or holds something of the user's.
            emptied.rmdir()


def _is_example(name: str) -> bool:
    return name.startswith(f"{EXAMPLE}/")


def _copied(example: bool, has_scene: bool, has_terminal: bool, server: bool) -> Contents:
    """The files that an export copies. With the server comes all that a program may use."""
    folders = [KERNEL, WM]
    if has_scene or has_terminal or server:
        folders.append(WIDGETS)
    if has_terminal or server:
        folders.append(TERMINAL)
    sources = {file.name: file for folder in folders for file in sorted(folder.glob("*.[ch]"))}
    sources |= {"LICENSE": LICENSE, GUIDE: NATIVE / GUIDE}
    for pattern in (_EXAMPLE_FILES if example else ()) + (_SERVER_FILES if server else ()):
        sources |= {
            file.relative_to(NATIVE).as_posix(): file for file in sorted(NATIVE.glob(pattern))
        }
    if not has_scene:
        sources.pop(SCENE_EXAMPLE, None)
    return {name: source.read_bytes() for name, source in sources.items()}


def _refuse_non_folders(root: Path, names: Digests) -> None:
    for folder in sorted({(root / name).parent for name in names}):
        if os.path.lexists(folder) and not folder.is_dir():
            raise InputError(f"{folder}: not a folder")


def _read_manifest(path: Path) -> Digests:
    lines = path.read_text("ascii", errors="replace").splitlines() if path.is_file() else []
    return {match[2]: match[1] for match in map(_MANIFEST_LINE.fullmatch, lines) if match}


def _digest(path: Path) -> str:
    """A link or a folder is the user's own doing, so it matches nothing."""
    plain = path.is_file() and not path.is_symlink()
    return sha256(path.read_bytes()).hexdigest() if plain else ""


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(data)
