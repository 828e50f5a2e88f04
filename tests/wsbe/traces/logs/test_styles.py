"""Gestures printed in random styles are read exactly, or refused with a pattern that works."""

import re
import shlex
from collections import Counter

import pytest

from fakeos.errors import InputError
from tests.support.hands import totals
from tests.support.print_styles import random_log
from tests.support.trace_texts import info_of, summed


def read_or_follow_advice(path):
    """Whether it was read with no option, and the totals of each way that was offered."""
    try:
        info = info_of(path)
    except InputError as error:
        patterns = [shlex.split(text)[0] for text in re.findall("--pattern ('.*?')", str(error))]
        return False, [summed(info_of(path, pattern=pattern)) for pattern in patterns]
    assert info["anomalies"] == []
    return True, [summed(info)]


@pytest.mark.parametrize("seeds", [range(100), pytest.param(range(3000), marks=pytest.mark.full)])
def test_never_misread(tmp_path, seeds):
    read = Counter()
    for seed in seeds:
        log = random_log(seed)
        (tmp_path / "log").write_text(log.text)
        is_read, results = read_or_follow_advice(tmp_path / "log")
        assert totals(log.reports) in results, seed
        read[is_read] += log.has_bytes
    assert read[True] >= 0.9 * read.total()
