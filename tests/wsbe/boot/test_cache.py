"""An unchanged image is not booted again, and that changes no result."""

import shutil
from pathlib import Path

import pytest

import wsbe
from tests.support.kernels import boot_disk, build_os, need_qemu
from wsbe.boot import cache


@pytest.fixture
def entries(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return lambda: sorted(tmp_path.glob("cache/wsbe/ready/*"))


def run(image, **options):
    """What a short session shows, and whether the machine was run to get it ready."""
    with wsbe.BootedOS(image, append="+clock +log", **options) as pc:
        pc.mouse.move_by(9, 9, steps=3)
        pc.wait(0.1)
        return pc.screenshot().tobytes(), pc.serial, pc.summary()


def test_the_cache_gives_what_a_boot_does_and_follows_the_content(entries, monkeypatch):
    Path("elsewhere").mkdir()
    image, copy = (shutil.copy(build_os(), folder) for folder in (".", "elsewhere"))
    fresh = run(image, no_cache=True)
    assert not entries()
    assert run(image) == fresh
    (entry,) = entries()
    assert entry.parent.stat().st_mode & 0o077 == 0

    with monkeypatch.context() as patch:
        patch.delattr("wsbe.boot.ready.conditions.wait_for_mouse")  # A boot would need it.
        assert run(copy) == fresh

    entry.write_bytes(entry.read_bytes()[:-9])
    assert run(image) == fresh
    shutil.copy(build_os("-O0"), image)
    assert run(image) != fresh
    run(image, qemu_args="-m 2048")
    assert len(entries()) == 3


def test_a_boot_that_writes_to_its_drive_is_not_kept(entries):
    need_qemu()
    writes_a_sector = "b80103 b90200 b600 bb007c cd13 fa f4"
    Path("os.img").write_bytes(boot_disk(writes_a_sector))
    wsbe.BootedOS("os.img").close()
    assert not entries()


def test_the_entries_that_were_used_longest_ago_make_room(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 2500)
    for name in "abc":
        cache.store(tmp_path / name, bytes(1000))
        assert cache.load(tmp_path / "a") == bytes(1000)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a", "c"]
