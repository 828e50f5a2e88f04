"""The `wsbe` command. Each subcommand is the `app` of the module of its name.

A command only turns options into objects: most build a `Session` and run it. `running` turns each
way of ending into one line and an exit status: 1 for a failed check, and 2 for bad input.
"""

import atexit
import gc
import signal
import sys

FAILED = 1
BAD_INPUT = 2


def main() -> None:
    # Ctrl+C in the middle of an import would end in a traceback, so it waits until they are done.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    # Looking for garbage among the imported modules, and again at exit, would take a sixth of a
    # short run. All that a command then makes is collected as usual.
    gc.disable()
    atexit.register(gc.freeze)
    from wsbe.cli.running import run

    sys.exit(run(sys.argv[1:] or ["--help"]))
