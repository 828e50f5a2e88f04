import functools
import json
from types import SimpleNamespace

import pytest

from tests.support.kernels import need_qemu
from tests.support.toolchains import Build, link
from tests.support.tools import run_wsbe
from wsbe.base.native_sources import NATIVE

OWN_COUNTS = ("instructions", "bytes_written", "bytes_read", "pixels_changed", "pixels_flickered")
TRACE = "wsbe-trace 1\n" + "mouse 08 05 00\n" * 3 + "mouse 09 00 00\nkeyboard 1e e0 c8\n"


@pytest.fixture(scope="session")
def counting_os(tmp_path_factory):
    """The OS of native/tests/profile, beside a trace of four packets and two keys."""
    need_qemu()
    folder = tmp_path_factory.mktemp("counting-os")
    sources = [NATIVE / "tests" / "os" / "pc.c", NATIVE / "tests" / "profile" / "os.c"]
    objects = Build("i386", "clang", "-O2").compile(sources, folder, "-gdwarf-4", "-fno-builtin")
    (folder / "input.wsbe").write_text(TRACE)
    return link(objects, folder / "os.elf", "-T", NATIVE / "example" / "x86" / "link.ld")


@pytest.fixture(scope="session")
def profiled(counting_os, tmp_path_factory):
    """Profiles that OS with some words on its command line, once for all tests that ask."""

    @functools.cache
    def run(words, *options):
        folder = tmp_path_factory.mktemp("profile")
        result = run_wsbe(
            *("profile", counting_os, "--append", words, "--ready-on", "ready", "--settle", 40),
            *("--replay", counting_os.with_name("input.wsbe"), "--json", *options),
            *("--qemu-args", "-serial file:os.log"),
            cwd=folder,
        )
        assert result.stdout, result.stderr
        lines = (folder / "os.log").read_text().splitlines()[1:]
        own = [
            dict(zip(OWN_COUNTS, (int(n, 16) for n in line.split()), strict=True)) for line in lines
        ]
        return SimpleNamespace(**json.loads(result.stdout), own=own, folder=folder, result=result)

    return run
