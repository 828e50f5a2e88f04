"""Fuzzes the server, the client library and the terminal: `python -m tests.fuzz.server [SECONDS]`.

The export, the corpus, the program and any input that fails stay in build/fuzz/server.
"""

from tests.fuzz.kernel import main
from tests.support.toolchains import TRIALS
from tests.support.tools import ROOT
from wsbe import port


def trial_sources(exported, *mains):
    """The server's trial, the parts of the kernel's that it shares, and where its headers are."""
    shared = ["choose.c", "reference.c", "guarded.c", *mains]
    folders = exported, exported / "server", exported / "client", TRIALS
    sources = [TRIALS.parent / "server" / "trial.c", *(TRIALS / name for name in shared)]
    return [*(f"-I{folder}" for folder in folders), *sources]


def library_sources(exported):
    return [file for folder in ("", "server", "client") for file in (exported / folder).glob("*.c")]


if __name__ == "__main__":
    folder = ROOT / "build" / "fuzz" / "server"
    port.export(folder / "wk", example=False, theme="default", server=True)
    main(folder, [*library_sources(folder / "wk"), *trial_sources(folder / "wk", "fuzz.c")])
