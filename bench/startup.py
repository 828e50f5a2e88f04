"""`wsbe replay` of a short trace, from start to exit, against the import of numpy alone."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench.harness import Against, Comparison, timed
from bench.scenes import DRAG_TRACE

PACKETS = 100


def comparisons() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder) / "short.ps2"
        trace.write_bytes(DRAG_TRACE.read_bytes()[: 3 * PACKETS])
        # An installed package has its bytecode, so the first run must be allowed to write some.
        environment = {**os.environ, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
        run = partial(subprocess.check_output, env=environment)
        numpy = partial(run, [sys.executable, "-c", "import numpy"])
        for scene in ("tutorial", "desktop"):
            command = [sys.executable, "-m", "wsbe", "replay", trace, "--scene", scene, "--json"]
            replay = partial(run, command)
            if json.loads(replay())["packets"] != PACKETS:
                raise AssertionError(f"the replay did not take {PACKETS} packets")
            case = f"{PACKETS} packets, {scene}"
            yield Comparison(
                "wsbe replay, start to exit",
                case,
                "import numpy",
                timed(replay),
                timed(numpy),
                Against.LIMIT,
            )
