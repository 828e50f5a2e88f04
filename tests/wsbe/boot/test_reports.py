"""What the reports of `wsbe check`, `monkey` and `profile` share."""

import errno
from unittest.mock import Mock

import pytest

from wsbe.boot.check import evidence, report
from wsbe.boot.check.checkup import Result
from wsbe.boot.check.probe import Fault, Verdict
from wsbe.boot.check.probes.lasting import SOAK


def test_a_long_path_in_a_finding_is_printed_whole(capsys):
    place = f"({'/a-deep-folder' * 10}/mouse.c:12)."
    fault = Fault("Nothing.", f"The OS had a page fault {place}", None, [])
    report.print_finding(Result(SOAK, Verdict.BUG, SOAK.cause, fault))
    assert place in capsys.readouterr().out


def test_a_read_only_folder_is_refused_before_the_check(tmp_path, monkeypatch):
    """Root may write to any folder, so the refusal is made up."""
    monkeypatch.setattr("tempfile.TemporaryFile", Mock(side_effect=OSError(errno.EROFS, "no")))
    with pytest.raises(OSError, match=tmp_path.name):
        evidence.prepare(tmp_path, [SOAK], [], force=False)
