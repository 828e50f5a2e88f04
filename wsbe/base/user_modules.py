"""The modules that a user's files import from beside them, for `--watch` to load again."""

import sys
from collections.abc import Sequence
from pathlib import Path

OUR_PACKAGES = ("wsbe", "fakeos")


class UserModules:
    def __init__(self, files: Sequence[Path]) -> None:
        self._folders = {file.resolve().parent for file in files}
        # A module that has never imported cleanly is not loaded, so all beside them are watched.
        self._files = {*files, *(file for folder in self._folders for file in folder.glob("*.py"))}
        self._modules_seen = 0
        # Python would take its cached bytecode for that of a file saved within the same second.
        sys.dont_write_bytecode = True

    def files(self) -> set[Path]:
        """Every file seen so far. One that now fails to import must still be watched."""
        if len(sys.modules) != self._modules_seen:
            self._modules_seen = len(sys.modules)
            self._files.update(self._loaded().values())
        return self._files

    def forget(self) -> None:
        for name in self._loaded():
            del sys.modules[name]
        self._modules_seen = 0

    def _loaded(self) -> dict[str, Path]:
        """A module counts if its name leads to it from one of the folders."""
        found = {}
        for name, module in list(sys.modules.items()):
            file, top = getattr(module, "__file__", None), name.partition(".")[0]
            if file and top not in OUR_PACKAGES and top != "__main__":
                starts = (str(folder / top) for folder in self._folders)
                if any(file == f"{start}.py" or file.startswith(f"{start}/") for start in starts):
                    found[name] = Path(file)
        return found
