import pytest

from tests.support.tools import need


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    """With a compiler, and no display."""
    need("cc", package="gcc")
    monkeypatch.chdir(tmp_path)
    for name in ("CC", "DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
