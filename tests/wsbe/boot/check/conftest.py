import json
import subprocess

import pytest

from tests.support.toolchains import Build, link
from tests.support.tools import WSBE, need
from wsbe.base.native_sources import NATIVE


@pytest.fixture(scope="session")
def kernel(tmp_path_factory):
    """The OS of native/tests/check, whose faults and styles are words on its command line."""
    need("qemu-system-i386", package="qemu-system-x86")
    folder = tmp_path_factory.mktemp("check")
    example = NATIVE / "example"
    sources = sorted((NATIVE / "tests" / "check").glob("*.c"))
    objects = Build("i386", "clang", "-O2").compile(sources, folder, f"-I{example}")
    return link(objects, folder / "os.elf", "-T", example / "x86" / "link.ld")


@pytest.fixture
def check(kernel, tmp_path):
    """Checks that OS. It gives the exit status, and by name each probe that is not plainly ok."""

    def check(words, *options, image=kernel):
        # An OS that flickers takes longer than run_wsbe allows, if the host is busy.
        command = [*WSBE, "check", image, "--append", words, "--json", *options]
        result = subprocess.run(command, capture_output=True, text=True, timeout=900, cwd=tmp_path)
        assert result.stdout, result.stderr
        probes = {probe["name"]: probe for probe in json.loads(result.stdout)["probes"]}
        assert len(probes) == 17
        if "wheel" not in words and probes["wheel"]["verdict"] == "skipped":
            del probes["wheel"]
        return result.returncode, {n: p for n, p in probes.items() if p["verdict"] != "ok"}

    return check
