"""A row is judged by its fastest peer, and only a row that beats one is a win."""

import pytest

from bench.harness import Against, Comparison
from bench.results import rows_of


@pytest.mark.parametrize(
    ("peers", "limit", "verdict"),
    [
        ([8, 2.1], None, "twice as fast"),
        ([8, 1.7], None, "ahead"),
        ([8, 1.05], 0.95, "at the limit"),
        ([1.05], 0.5, "level"),
        ([8, 0.85], 1, "behind"),
        ([], 0.3, "short of the limit"),
        ([], 3, "at the limit"),
    ],
)
def test_verdict(peers, limit, verdict):
    others = [(time, Against.PEER) for time in peers]
    if limit:
        others.append((limit, Against.LIMIT))
    (row,) = rows_of(
        Comparison("work", "case", "other", lambda: 1, lambda time=time: time, against)
        for time, against in others
    )
    assert row.verdict.value == verdict
