import json

import pytest

from tests.native.toolchains import Build, link
from tests.tools import need, run_wsbe
from wsbe.base.native_sources import NATIVE


@pytest.fixture(scope="session")
def kernel(tmp_path_factory):
    """The OS of native/tests/check, whose faults and styles are words on its command line."""
    need("qemu-system-i386", package="qemu-system-x86")
    folder = tmp_path_factory.mktemp("check")
    sources = sorted((NATIVE / "tests" / "check").glob("*.c"))
    objects = Build("i386", "clang", "-O2").compile(sources, folder)
    return link(objects, folder / "os.elf", "-T", NATIVE / "example" / "x86" / "link.ld")


@pytest.fixture
def check(kernel, tmp_path):
    """Checks that OS. It gives the exit status, and by name each probe that is not plainly ok."""

    def check(words, *options, image=kernel):
        result = run_wsbe("check", image, "--append", words, "--json", *options, cwd=tmp_path)
        assert result.stdout, result.stderr
        probes = {probe["name"]: probe for probe in json.loads(result.stdout)["probes"]}
        assert len(probes) == 17
        if "wheel" not in words and probes["wheel"]["verdict"] == "skipped":
            del probes["wheel"]
        return result.returncode, {n: p for n, p in probes.items() if p["verdict"] != "ok"}

    return check
