"""The `wsbe` command. Each subcommand is the `app` of the module of its name.

A command only turns options into objects: most build a `Session` and run it. `main` turns every way
of ending into one line and an exit status: 1 for a failed check, and 2 for bad input.
"""

import atexit
import errno
import gc
import io
import signal
import sys
from importlib import import_module
from typing import NoReturn

import typer

from fakeos.errors import InputError
from wsbe.base.terminal import warn
from wsbe.ui.guard import HANDLER_NOTE

COMMANDS = ("check", "run", "replay", "trace", "port", "guest", "boot")
FAILED = 1
BAD_INPUT = 2


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("wsbe", version("wsbe"))
        raise typer.Exit


def _build_app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

    @app.callback(epilog="Example: wsbe replay serial.log --screenshot last.png")
    def root(
        version: bool = typer.Option(
            False, "--version", callback=_show_version, is_eager=True, help="Print the version."
        ),
    ) -> None:
        """A window server simulator for people who write their own operating system."""

    # Only the command asked for is imported, so that it starts quickly.
    for name in [name for name in COMMANDS if name == arguments[0]] or COMMANDS:
        command = import_module(f"wsbe.cli.{name}").app
        app.add_typer(command, name=command.info.name if command.registered_callback else None)
    return app


def _fail(message: str) -> NoReturn:
    warn(message)
    sys.exit(BAD_INPUT)


def main() -> None:
    # Looking for garbage among the imported modules, and again at exit, would take a sixth of a
    # short run. All that a command then makes is collected as usual.
    gc.disable()
    atexit.register(gc.freeze)
    # A polite kill must still stop what a command has started, and remove its drafts.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if sys.stdout is None:
        _fail("standard output is closed; send it to /dev/null to silence it")
    arguments = sys.argv[1:] or ["--help"]
    try:
        app = _build_app(arguments)
        gc.freeze()
        gc.enable()
        code = app(arguments, prog_name="wsbe", standalone_mode=False)
        sys.stdout.flush()
        sys.exit(code)
    except (InputError, OSError) as error:
        if HANDLER_NOTE in getattr(error, "__notes__", ()):
            raise  # A fault in the user's program, who needs the traceback.
        if isinstance(error, OSError) and error.filename:
            _fail(f"{error.filename}: {error.strerror}")
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            # Every other file that is written gives its name. Python must not try again at exit.
            sys.stdout = io.StringIO()
            _fail(f"standard output: {error.strerror}")
        _fail(str(error))
    except typer.TyperException as error:
        _fail(error.format_message())
