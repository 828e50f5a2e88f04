"""The line with which a replay ends."""

from pathlib import Path
from typing import Any

from wsbe.base.output_files import is_standard_output


def print_summary(summary: dict[str, Any], *outputs: Path | None) -> None:
    """It stays silent if one of the outputs is standard output, which it would spoil."""
    if not any(map(is_standard_output, outputs)):
        packets, skipped = (
            _count(summary["packets"], "packet"),
            _count(summary["bytes_skipped"], "byte"),
        )
        print(f"{packets}, {skipped} skipped, pointer at {tuple(summary['pointer'])}", flush=True)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
