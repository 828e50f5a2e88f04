"""Fuzzes the exported window manager: `python -m tests.fuzz.window_manager [SECONDS]`.

The export, the corpus, the program and any input that fails stay in build/fuzz/window_manager.
"""

from tests.fuzz.kernel import main
from tests.support.toolchains import TRIALS
from tests.support.tools import ROOT
from wsbe import port


def trial_sources(*mains):
    """The window manager's trial, with the parts of the kernel's that it shares."""
    shared = ["choose.c", "reference.c", *mains]
    return [TRIALS.parent / "wm" / "trial.c", *(TRIALS / name for name in shared)]


if __name__ == "__main__":
    folder = ROOT / "build" / "fuzz" / "window_manager"
    port.export(folder / "wk", example=False, theme="default")
    main(folder, [*(folder / "wk").glob("*.c"), *trial_sources("guarded.c", "fuzz.c")])
