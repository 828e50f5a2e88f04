import json
import subprocess

import pytest

from tests.support.kernels import build_check_os
from tests.support.tools import WSBE
from wsbe.boot.check.probes import probes_named


@pytest.fixture(scope="session")
def kernel():
    return build_check_os()


@pytest.fixture
def check(kernel, tmp_path):
    """Checks that OS. It gives the exit status, and by name each probe that is not plainly ok."""

    def check(words, *options, image=kernel, only="mouse,keys-read"):
        # An OS that flickers takes longer than run_wsbe allows, if the host is busy.
        command = [*WSBE, "check", image, "--only", only, "--json", *options]
        command += ["--append", words] if words else []
        result = subprocess.run(command, capture_output=True, text=True, timeout=900, cwd=tmp_path)
        assert result.stdout, result.stderr
        probes = {probe["name"]: probe for probe in json.loads(result.stdout)["probes"]}
        assert probes.keys() >= {probe.name for probe in probes_named([only])}
        if "wheel" not in words and probes.get("wheel", {}).get("verdict") == "skipped":
            del probes["wheel"]
        return result.returncode, {n: p for n, p in probes.items() if p["verdict"] != "ok"}

    return check
