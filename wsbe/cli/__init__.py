"""The `wsbe` command. Each subcommand is the `app` of the module of its name."""

import os
import sys
from importlib import import_module
from typing import NoReturn

import typer

from fakeos.errors import InputError
from wsbe.terminal import warn

COMMANDS = ("run", "replay", "trace", "port", "guest")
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
    # Starting a pool of BLAS threads costs more than 4×4 matrices could ever gain from it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:] or ["--help"]
    try:
        sys.exit(_build_app(arguments)(arguments, prog_name="wsbe", standalone_mode=False))
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except typer.TyperException as error:
        _fail(error.format_message())
