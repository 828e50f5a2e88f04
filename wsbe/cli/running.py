"""Loads a command, runs it, and turns each way in which it can end into an exit status."""

import errno
import gc
import os
import signal
import sys
from importlib import import_module
from typing import NoReturn

import typer

from fakeos.errors import InputError
from wsbe.base.terminal import warn
from wsbe.base.user_code import HANDLER_NOTE
from wsbe.cli import BAD_INPUT, FAILED

COMMANDS = ("check", "boot", "monkey", "profile", "guest", "trace", "run", "replay", "port")
KILLED = 128
"""A shell's status for a program that a signal has ended is this plus the signal's number."""


class Terminated(BaseException):
    """A polite kill. As an exception, it stops what a command has started and removes its files."""


def run(arguments: list[str]) -> int:
    """Run a command, and return its exit status. Ctrl+C is held back until it has been loaded."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:  # `nohup` has asked for that.
            signal.signal(number, _terminate)
    if sys.stdout is None:
        return _refuse("standard output is closed; send it to /dev/null to silence it")
    try:
        app = _build_app(arguments)
        gc.freeze()
        gc.enable()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        status: int | None = app(arguments, prog_name="wsbe", standalone_mode=False)
        sys.stdout.flush()
        return status or 0
    except KeyboardInterrupt:
        return KILLED + signal.SIGINT
    except Terminated as kill:
        return KILLED + int(kill.args[0])
    except MemoryError:
        return _refuse("out of memory")
    except SystemExit as exit:
        if isinstance(exit.__context__, BrokenPipeError):  # typer and rich exit on one.
            return _status_for(exit.__context__)
        # Only a user's code calls this, and the command has not compared or written all it should.
        code = "" if exit.code is None else repr(exit.code)
        warn(f"the scene or theme called sys.exit({code}) before the command was done")
        return FAILED
    except (InputError, OSError) as error:
        if HANDLER_NOTE in getattr(error, "__notes__", ()):
            raise  # A fault in the user's program, who needs the traceback.
        return _status_for(error) if isinstance(error, OSError) else _refuse(str(error))
    except typer.TyperException as error:
        return _refuse(error.format_message())


def _status_for(error: OSError) -> int:
    if error.errno == errno.EPIPE:  # The reader has had enough, as `head` has, which is no fault.
        _drop_standard_output()
        return KILLED + signal.SIGPIPE
    if error.filename:
        return _refuse(f"{error.filename}: {error.strerror}")
    if error.errno == errno.ENOSPC:  # Every other file that is written gives its name.
        _drop_standard_output()
        return _refuse(f"standard output: {error.strerror}")
    return _refuse(str(error))


def _drop_standard_output() -> None:
    """Python would otherwise try to write the rest of it again at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _refuse(message: str) -> int:
    warn(message)
    return BAD_INPUT


def _terminate(number: int, _: object) -> NoReturn:
    raise Terminated(number)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("wsbe", version("wsbe"))
        raise typer.Exit


def _build_app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

    @app.callback(epilog="Example: wsbe check -- make run")
    def root(
        version: bool = typer.Option(
            False, "--version", callback=_show_version, is_eager=True, help="Print the version."
        ),
    ) -> None:
        """Test the OS that you write, and design a desktop for it.

        With no OS at hand, start with wsbe run. Each command has its own --help.

        Exit status: 0 for success, 1 for a failed check or a crash, 2 for bad input or no verdict.
        """

    # Only the command asked for is imported, so that it starts quickly.
    for name in [name for name in COMMANDS if name == arguments[0]] or COMMANDS:
        command = import_module(f"wsbe.cli.{name}").app
        app.add_typer(command, name=command.info.name if command.registered_callback else None)
    return app
