"""Measures a module's comparisons, and judges them by their targets."""

import os
from importlib import import_module
from typing import NamedTuple

from bench.harness import Comparison, MissingTool, measure


class Row(NamedTuple):
    work: str
    case: str
    peer: str
    ours: float
    theirs: float
    unit: str
    target: float | None
    either: bool

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours if self.ours else float("inf")

    @property
    def reaches_target(self) -> bool:
        return self.target is not None and self.ratio >= self.target


def measure_all(module: str) -> list[Row]:
    os.dup2(2, 1)  # Libraries print notices, and standard output is for the table.
    try:
        return [_row(each) for each in import_module(f"bench.{module}").comparisons()]
    except FileNotFoundError as error:
        raise MissingTool(f"{error.filename} is missing: see docs/performance.md") from None


def _row(each: Comparison) -> Row:
    return Row(each.work, each.case, each.peer, *measure(each), each.unit, each.target, each.either)


def verdict(row: Row, rows: list[Row]) -> bool | None:
    """Whether its target is met; None if it has none, or if its alternative is met instead."""
    if row.target is None:
        return None
    alternatives = (other for other in rows if other.either and other[:2] == row[:2])
    if not row.reaches_target and row.either and any(it.reaches_target for it in alternatives):
        return None
    return row.reaches_target
