"""The pictures of docs/design.md are what its examples draw. Run this file to write them again."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from tests.support.manual import blocks
from tests.support.tools import ROOT

DOCS = ROOT / "docs"
SOURCE = "\n\n".join(blocks(DOCS / "design.md", "python"))


def golden_test_passes(folder, source):
    (folder / "test_mine.py").write_text(source)
    command = [sys.executable, "-B", "-m", "pytest", "-q", "--image-snapshot-save-diff"]
    return subprocess.run(command, cwd=folder, capture_output=True).returncode == 0


def pictures(folder):
    examples = {}
    exec(SOURCE, examples)
    changed = SOURCE.replace("CONTROL_RADIUS=2", "CONTROL_RADIUS=14").replace("Files", "Folders")
    assert golden_test_passes(folder, SOURCE)
    assert not golden_test_passes(folder, changed)
    three = [Image.open(folder / f"start-menu{kind}.png") for kind in ("", ".new", ".diff")]
    gap = np.full((200, 8, 3), 255, np.uint8)
    examples["difference"] = np.hstack([three[0], gap, three[1], gap, three[2]])
    names = ("first", "themed", "tiled", "difference")
    return {DOCS / f"design-{name}.png": examples[name] for name in names}


def test_the_pictures_are_current_and_the_golden_test_can_fail(tmp_path):
    for path, drawn in pictures(tmp_path).items():
        # Another release of FreeType may shade the edges of a few glyphs otherwise.
        differing = (np.asarray(Image.open(path)) != drawn).any(axis=-1)
        assert differing.mean() < 0.01, f"{path.name}: run python -m tests.test_design_page"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for path, drawn in pictures(Path(scratch)).items():
            Image.fromarray(drawn).save(path, optimize=True)
