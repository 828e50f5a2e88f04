"""Where the C sources are: inside the package once installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_INSTALLED = (_PACKAGE / "native").is_dir()

NATIVE = (_PACKAGE if _INSTALLED else _PACKAGE.parent) / "native"
KERNEL = NATIVE / "kernel"
WM = NATIVE / "wm"
WIDGETS = NATIVE / "widgets"
TERMINAL = NATIVE / "terminal"
LICENSE = (NATIVE if _INSTALLED else _PACKAGE.parent) / "LICENSE"
