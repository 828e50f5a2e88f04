"""`wsbe check`: what is wrong with the mouse of the user's OS."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from json import dumps
from pathlib import Path
from typing import Annotated

import typer
from rich import progress
from rich.console import Console
from typer import Option

from fakeos.errors import InputError
from wsbe.base.output_files import Kind, refuse_same, writing
from wsbe.base.terminal import printable, warn
from wsbe.boot import startup
from wsbe.boot.check import checkup, evidence
from wsbe.boot.check.checkup import Result
from wsbe.boot.check.probe import Verdict
from wsbe.boot.check.probes import PROBES
from wsbe.boot.check.report import as_json, print_results
from wsbe.boot.options import BootOptions
from wsbe.cli import BAD_INPUT, FAILED, booting, options
from wsbe.play.monitor import Picture
from wsbe.play.pictures import write_png

app = typer.Typer()

Report = Annotated[
    Path | None,
    Option(metavar="DIR", help="Save a picture of each finding there, and a trace that shows it."),
]


@app.command(epilog="Example: wsbe check myos.iso --report findings")
@booting.boots
def check(
    machine_options: BootOptions,
    report: Report = None,
    json: options.Json = False,
    force: options.Force = False,
) -> None:
    """Boot your own OS in QEMU, and say which of the classic mouse faults it has."""
    with startup.powered_on(machine_options) as started:
        description = started.machine.description
        image = Path(description.name)
        in_use = [*machine_options.files, *description.reads, *description.writes]
        if report:
            evidence.prepare(report, in_use, force)
        with booting.showing_the_boot(started.machine) as show_boot:
            system = started.boot(None, show_boot)
        screen = system.screen().to_rgb()
        with _progress_bar(image) as show:
            results, no_cursor = checkup.check(system, show)
    if system.failure:
        system.failure.report()
    findings = [result for result in results if result.fault]
    files = {result.probe.name: evidence.save(report, result) for result in findings if report}
    has_bug = any(result.verdict is Verdict.BUG for result in results)
    summary: dict[str, object] = {"cursor_found": not no_cursor}
    if no_cursor:
        path = _save_screen(
            screen, (report or Path()) / f"{image.stem}-no-cursor.png", in_use, force
        )
        summary["screen"] = path and str(path)
        why, *advice = no_cursor
        shown = [f"{path} shows its screen"] if path else []
        for line in (f"no cursor was found: {why}", *shown, *advice):
            warn(line)
    if json:
        entries = [as_json(result) | files.get(result.probe.name, {}) for result in results]
        print(dumps(summary | {"probes": entries}))
    elif findings or not no_cursor:
        print_results(results, has_table=not no_cursor)
        _print_next_step(results, machine_options, report)
    raise typer.Exit(FAILED if has_bug else BAD_INPUT if no_cursor else 0)


@contextmanager
def _progress_bar(image: Path) -> Iterator[checkup.Progress]:
    with progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    ) as bar:
        task, name = bar.add_task("", total=len(PROBES)), printable(image.name)
        yield lambda doing, done: bar.update(task, description=f"{name}: {doing}", completed=done)


def _save_screen(screen: Picture, path: Path, in_use: list[Path], force: bool) -> Path | None:
    """A folder that cannot be written to must not hide why the check has failed."""
    try:
        refuse_same([path], in_use)
        with writing(path, Kind.PNG, force) as file:
            write_png(screen, file)
    except (InputError, OSError) as error:
        warn(f"the screen was not saved: {error}")
        return None
    return path


def _print_next_step(results: list[Result], machine: BootOptions, report: Path | None) -> None:
    findings = sorted((r for r in results if r.fault), key=lambda r: r.verdict is not Verdict.BUG)
    if findings and report:
        trace = report / f"{findings[0].probe.name}.wsbe"
        command = ["wsbe", "boot", *booting.as_words(machine, "--replay", str(trace), "--show")]
        print(printable(f"{report} has a picture and a trace of each finding. To watch one:"))
        print(" ", printable(shlex.join(command)))
    elif findings:
        print("--report DIR saves a picture and a trace of each finding.")
