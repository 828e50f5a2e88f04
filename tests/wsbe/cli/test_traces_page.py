"""The commands and samples in docs/traces.md."""

import re
import shlex
import shutil

from tests.support.tools import DATA, ROOT, run_wsbe
from tests.support.trace_texts import info_of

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


def test_the_styles_are_read(tmp_path):
    for line in blocks("text")[0].splitlines(keepends=True):
        (tmp_path / "trace").write_text(line)
        info = info_of(tmp_path / "trace")
        assert (info["dx"], info["dy"]) == (-8, -6), line


def test_the_output_is_as_shown():
    for shown, name in zip(blocks("text")[2:], ["named-fields", "keys-in-stream"], strict=True):
        printed = run_wsbe("trace", "info", DATA / "misread" / f"{name}.log").stdout
        assert set(shown.splitlines()) <= set(printed.splitlines())
