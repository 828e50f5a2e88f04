"""The manual's examples run, and its links lead somewhere."""

# ruff: noqa: F811
import inspect
import re
import shutil
import signal
from pathlib import Path

import pytest

import wsbe
import wsbe.three
from tests.support.example import built_example
from tests.support.kernels import need_qemu
from tests.support.manual import anchors, blocks, commands, every_block
from tests.support.toolchains import run
from tests.support.tools import DATA, ROOT, WSBE, run_wsbe
from tests.support.xvfb import eventually, xvfb  # noqa: F401
from wsbe.boot.check.probes import PROBES

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), namespace)


def test_the_manual_lists_every_probe():
    page = (DOCS / "check.md").read_text()
    rows = re.findall(r"^\| `([\w-]+)` \|.*\| (bug|advice) \|$", page, re.MULTILINE)
    assert rows == [(probe.name, probe.severity) for probe in PROBES]


def test_the_ten_minutes(xvfb, tmp_path, monkeypatch):
    """Does what each block of the page says, as a reader would."""
    need_qemu()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CFLAGS", "-O0")  # It builds in a third of the time.
    statuses, printed = [], ""
    for language, block in every_block(DOCS / "start.md"):
        if language == "python":
            Path("my.py").write_text(block)
        elif language == "diff":
            old, new = (line[1:] for line in block.splitlines())
            driver = Path("myos/ps2.c")
            assert old in driver.read_text()
            driver.write_text(driver.read_text().replace(old, new))
        elif language == "text":
            assert block in printed
        else:
            for program, *arguments in commands(block):
                if program == "make":
                    run(program, *arguments)
                elif arguments[0] in ("run", "boot"):
                    look_at_the_desktop(xvfb, arguments)
                else:
                    result = run_wsbe(*arguments)
                    statuses.append((arguments[0], result.returncode))
                    printed = result.stdout
    assert statuses == [("port", 0), ("check", 1), ("check", 0)]
    assert Path("findings/sign.png").exists()


def look_at_the_desktop(xvfb, arguments):
    process = xvfb.start(*WSBE, *arguments, cwd=Path.cwd())
    window = xvfb.window()
    eventually(lambda: bytes(xvfb.screenshot(window)[600, 900]).hex() == "2f6f73", "the scene")
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 0


@pytest.mark.full
def test_a_recording_becomes_a_job_that_passes(tmp_path):
    shutil.copy(built_example() / "desktop.elf", tmp_path / "myos.iso")
    shutil.copy(DATA / "released" / "live-session.wsbe", tmp_path / "drag.wsbe")
    _record, keep, expect = blocks(DOCS / "replay.md", "sh")
    (job,) = blocks(DOCS / "replay.md", "yaml")
    steps = "".join(re.findall(r"run: (wsbe .*\n)", job))
    assert expect in steps
    for _, *arguments in commands(keep + steps):
        result = run_wsbe(*arguments, cwd=tmp_path, timeout=600)
        assert result.returncode == 0, result.stdout + result.stderr


def test_the_demo_still_fits_the_desktop():
    sim = wsbe.Simulator(scene="desktop")
    sim.replay(DOCS / "demo.wsbe")
    windows = {window.title: window for window in sim.desktop.windows}
    assert windows["Calculator"].find("display").text == "42"
    assert windows["Widgets"].find("greeting").text == "Hello, wörld"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize("module", [wsbe, wsbe.three])
def test_the_public_api_has_docstrings(module):
    public = {name: getattr(module, name) for name in module.__all__}
    for name, owner in list(public.items()):
        if inspect.isclass(owner):
            members = vars(owner).items()
            public |= {f"{name}.{key}": member for key, member in members if key[0] != "_"}
    documentable = (type, property, type(blocks))
    assert [
        n for n, each in public.items() if isinstance(each, documentable) and not each.__doc__
    ] == []
