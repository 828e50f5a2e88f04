"""The chart of docs/performance.md: a dot for each case that has a target."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter
from PIL import Image

from bench.results import Row, verdict

MET, MISSED, INK = "#3572E8", "#E5484D", "#1D2433"
LINE_INCHES = 0.19


def draw(rows: list[Row], path: Path) -> None:
    judged = [(row, met) for row in rows if (met := verdict(row, rows)) is not None]
    labels = list(dict.fromkeys(_label(row) for row, _ in judged))
    figure = Figure(figsize=(9, 1.2 + LINE_INCHES * len(labels)), layout="constrained")
    axes = figure.subplots()
    for wanted, color, marker, name in ((True, MET, "o", "met"), (False, MISSED, "x", "missed")):
        chosen = [row for row, met in judged if met is wanted]
        lines = [labels.index(_label(row)) for row in chosen]
        axes.scatter([row.ratio for row in chosen], lines, 20, color, marker=marker, label=name)
    lines = [labels.index(_label(row)) for row, _ in judged]
    axes.scatter([row.target for row, _ in judged], lines, 90, INK, marker="|", label="target")
    axes.axvline(1, color=INK, linewidth=0.5)
    axes.set(xscale="log", xlabel="the peer's figure ÷ wsbe's", ylim=(len(labels), -1))
    axes.xaxis.set_major_formatter(FormatStrFormatter("%g×"))
    axes.set_yticks(range(len(labels)), labels, fontsize=8)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside upper right", ncols=3, frameon=False)
    figure.savefig(path)
    with Image.open(path) as picture:
        picture.convert("RGB").quantize(32, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def _label(row: Row) -> str:
    return f"{row.work} vs {row.peer}"
