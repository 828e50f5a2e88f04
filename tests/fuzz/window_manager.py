"""Fuzzes the window manager and widgets: `python -m tests.fuzz.window_manager [SECONDS]`.

The export, the corpus, the program and any input that fails stay in build/fuzz/window_manager.
"""

from tests.fuzz.kernel import main
from tests.support.scenes import export_scene
from tests.support.toolchains import TRIALS
from tests.support.tools import ROOT


def trial_sources(*mains):
    """The window manager's trials, with the parts of the kernel's that they share."""
    shared = ["choose.c", "reference.c", *mains]
    own = ["trial.c", "try_windows.c", "try_widgets.c"]
    return [*(TRIALS.parent / "wm" / name for name in own), *(TRIALS / name for name in shared)]


if __name__ == "__main__":
    folder = ROOT / "build" / "fuzz" / "window_manager"
    exported = export_scene(folder / "wk", "myos")
    main(folder, [f"-I{exported}", *exported.glob("*.c"), *trial_sources("guarded.c", "fuzz.c")])
