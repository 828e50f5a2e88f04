# ruff: noqa: F811
import os
import socket
import stat

import pytest

import wsbe
from tests.support.serving import served  # noqa: F401
from wsbe.client import connect


@pytest.fixture
def sim(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with wsbe.Simulator("64x64x32") as sim:
        yield sim


def test_the_socket_is_its_owners_alone_and_goes_with_the_server(sim, tmp_path):
    mask = os.umask(0)
    try:
        sim.serve("s")
    finally:
        os.umask(mask)
    assert (tmp_path / "s").stat().st_mode == stat.S_IFSOCK | 0o600
    os.chdir("..")
    sim.close()
    assert list(tmp_path.iterdir()) == []


def test_a_stale_socket_is_replaced(sim):
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind("s")
    sim.serve("s")
    with connect("s") as client:
        client.create_window(0, 0, 5, 5)
        assert len(sim.desktop.windows) == 1


def test_a_live_socket_is_left_alone(sim, served, capsys):
    with pytest.raises(wsbe.InputError, match="another server is listening"):
        sim.serve(served.path)
    served.connect()
    assert (served.server.clients, capsys.readouterr().err) == (1, "")


@pytest.mark.parametrize("make", ["touch", "mkdir", "symlink_to"])
def test_any_other_file_is_left_alone(sim, tmp_path, make):
    path = tmp_path / "s"
    getattr(path, make)(*["nowhere"][: make == "symlink_to"])
    before = path.lstat()
    with pytest.raises(wsbe.InputError, match="s: exists and is not a socket"):
        sim.serve("s")
    assert path.lstat() == before


def test_a_file_that_has_taken_its_place_outlives_the_server(sim, tmp_path):
    sim.serve("s")
    (tmp_path / "other").write_text("mine")
    (tmp_path / "other").replace("s")
    sim.close()
    assert (tmp_path / "s").read_text() == "mine"


@pytest.mark.parametrize(("path", "words"), [("no/s", "No such file"), ("s" * 200, "too long")])
def test_a_bad_path_is_named(sim, path, words):
    with pytest.raises(wsbe.InputError, match=f"{path}: cannot listen there: .*{words}"):
        sim.serve(path)
