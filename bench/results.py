"""Measures a module's comparisons, and judges each piece of work by its fastest peer."""

import os
from collections.abc import Iterable
from enum import Enum
from importlib import import_module
from typing import NamedTuple

from bench.harness import Against, Comparison, MissingTool, measure

TWICE, AHEAD, LEVEL = 2, 1.1, 0.9
NEAR_THE_LIMIT = 0.85


class Verdict(Enum):
    """Only the first two are wins."""

    TWICE = "twice as fast"
    AHEAD = "ahead"
    AT_THE_LIMIT = "at the limit"
    LEVEL = "level"
    BEHIND = "behind"
    SHORT_OF_THE_LIMIT = "short of the limit"
    HOLDS = "within 1.5×"
    GROWS = "over 1.5×"


class Measure(NamedTuple):
    """One comparison's figures. Each has its own for wsbe, taken turn by turn with the other's."""

    against: Against
    other: str
    ours: float
    theirs: float

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours if self.ours else float("inf")


class Row(NamedTuple):
    """One piece of work in one case."""

    work: str
    case: str
    unit: str
    judged_by: Measure
    """Its fastest peer; or if it has none, its limit, or wsbe on an easier job."""
    limit: Measure | None

    @property
    def verdict(self) -> Verdict:
        ratio = self.judged_by.ratio
        is_at_limit = self.limit is not None and self.limit.ratio >= NEAR_THE_LIMIT
        if self.judged_by.against is Against.ITSELF:
            return Verdict.HOLDS if ratio >= 1 / 1.5 else Verdict.GROWS
        if self.judged_by.against is Against.LIMIT:
            return Verdict.AT_THE_LIMIT if is_at_limit else Verdict.SHORT_OF_THE_LIMIT
        if ratio >= AHEAD:
            return Verdict.TWICE if ratio >= TWICE else Verdict.AHEAD
        if ratio < LEVEL:
            return Verdict.BEHIND
        return Verdict.AT_THE_LIMIT if is_at_limit else Verdict.LEVEL


def measure_all(module: str) -> list[Row]:
    os.dup2(2, 1)  # Libraries print notices, and standard output is for the table.
    try:
        return rows_of(import_module(f"bench.{module}").comparisons())
    except FileNotFoundError as error:
        raise MissingTool(f"{error.filename} is missing: see docs/performance.md") from None


def rows_of(comparisons: Iterable[Comparison]) -> list[Row]:
    """Comparisons of the same work and case make one row."""
    measures: dict[tuple[str, str, str], list[Measure]] = {}
    for each in comparisons:
        found = Measure(each.against, each.other, *measure(each))
        measures.setdefault((each.work, each.case, each.unit), []).append(found)
    rows = []
    for name, found in measures.items():
        found.sort(key=lambda it: (list(Against).index(it.against), it.ratio))
        limit = next((it for it in found if it.against is Against.LIMIT), None)
        rows.append(Row(*name, found[0], limit))
    return rows
