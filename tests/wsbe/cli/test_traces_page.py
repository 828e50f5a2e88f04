"""The commands and samples in docs/traces.md."""

import re
import shlex
import shutil

from tests.tools import DATA, ROOT, run_wsbe
from tests.trace_texts import info_of

PAGE = (ROOT / "docs" / "traces.md").read_text()


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_commands_run(tmp_path):
    shutil.copy(DATA / "traces" / "serial.log", tmp_path)
    commands = "".join(blocks("sh")).splitlines()
    assert commands
    for command in commands:
        result = run_wsbe(*shlex.split(command)[1:], cwd=tmp_path)
        assert result.returncode == 0, (command, result.stderr)


def test_the_samples_are_read(tmp_path):
    styles, _, recording = blocks("text")
    path = tmp_path / "trace"
    for line in styles.splitlines(keepends=True):
        whole = line + "".join(line.replace("18", byte) for byte in ("f8", "06") if "=" in line)
        path.write_text(whole)
        assert info_of(path)["dx"] == -8
    path.write_text(recording)
    assert (info_of(path)["dx"], info_of(path)["duration_s"]) == (5, 3)
