import shutil
from hashlib import sha256

import pytest

from fakeos.errors import InputError
from tests.support.tools import run_wsbe
from wsbe import port
from wsbe.base.native_sources import KERNEL, WM


def contents(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture(scope="module")
def first_export(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wk")
    port.export(folder)
    return folder


@pytest.fixture
def exported(first_export, tmp_path):
    return shutil.copytree(first_export, tmp_path / "wk")


@pytest.fixture
def next_version(exported, tmp_path, monkeypatch):
    """From here on, the kernel has one file changed, one added and one removed."""
    kernel = shutil.copytree(KERNEL, tmp_path / "next")
    (kernel / "draw.c").write_text("/* changed */")
    (kernel / "damage.c").rename(kernel / "dirt.c")
    monkeypatch.setattr(port, "KERNEL", kernel)


def test_the_kernel_is_at_the_top_and_the_example_below(exported):
    files = contents(exported)
    kernel = {name: data for name, data in files.items() if "/" not in name and name[-2] == "."}
    assert kernel.items() > (contents(KERNEL) | contents(WM)).items()
    assert kernel.keys() - contents(KERNEL) - contents(WM).keys() == {"wm_theme.c", "wm_keymap.c"}
    example = ["Makefile", "fake_os.h", "desktop.c", "button.c", "font.c", "x86/boot.S"]
    assert {"LICENSE", "PORTING.md", *(f"example/{name}" for name in example)} <= set(files)


def test_a_second_export_writes_only_what_is_missing(exported):
    assert port.export(exported) == ([], [], [])
    (exported / "ps2.c").unlink()
    assert port.export(exported) == (["ps2.c"], [], [])


def test_a_changed_file_is_kept_every_time(exported):
    (exported / "example" / "desktop.c").write_text("mine")
    before = contents(exported)
    for _ in range(2):
        assert port.export(exported) == ([], ["example/desktop.c"], [])
    assert contents(exported) == before


def test_a_new_version_updates_what_the_user_left_alone(exported, next_version):
    (exported / "index.c").write_text("mine")
    assert port.export(exported) == (["dirt.c", "draw.c"], ["index.c"], ["damage.c"])
    assert (exported / "draw.c").read_text() == "/* changed */"
    assert (exported / "index.c").read_text() == "mine"
    assert not (exported / "damage.c").exists()


@pytest.mark.parametrize("name", ["draw.c", "damage.c", "dirt.c"])
def test_a_file_changed_on_both_sides_stops_the_whole_export(name, exported, next_version):
    (exported / name).write_text("mine")
    before = contents(exported)
    with pytest.raises(InputError, match=f"your own {name};"):
        port.export(exported)
    assert contents(exported) == before


def test_a_link_is_never_written_through(exported, tmp_path):
    (exported / "wk.h").unlink()
    (exported / "wk.h").symlink_to(tmp_path / "elsewhere")
    assert port.export(exported).kept == ["wk.h"]
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize("manifest", [b"", b"\xff\xfe nonsense"])
def test_without_a_manifest_a_changed_file_is_still_safe(manifest, exported):
    (exported / port.MANIFEST).write_bytes(manifest)
    (exported / "wk.h").write_text("mine")
    with pytest.raises(InputError, match=r"your own wk\.h;"):
        port.export(exported)


def test_the_manifest_reaches_nothing_outside_the_folder(exported, tmp_path):
    outside = tmp_path / "outside.c"
    outside.write_bytes(b"mine")
    with (exported / port.MANIFEST).open("a") as manifest:
        for name in ("../outside.c", outside):
            print(f"{sha256(b'mine').hexdigest()}  {name}", file=manifest)
    assert port.export(exported).removed == []
    assert outside.exists()


@pytest.mark.parametrize("how", ["deleted", "removed", "never written"])
def test_the_example_can_be_left_out_for_good(how, tmp_path):
    port.export(tmp_path, example=how != "never written")
    if how == "deleted":
        shutil.rmtree(tmp_path / "example")
    if how == "removed":
        assert run_wsbe("port", "export", tmp_path, "--no-example").returncode == 0
    for _ in range(2):
        assert port.export(tmp_path) == ([], [], [])
        assert not (tmp_path / "example").exists()
    assert "example/desktop.c" in port.export(tmp_path, example=True).written


def test_leaving_the_example_out_keeps_what_the_user_changed_in_it(exported):
    (exported / "example" / "desktop.c").write_text("mine")
    assert port.export(exported, example=False).kept == ["example/desktop.c"]
    assert contents(exported / "example") == {"desktop.c": b"mine"}
