"""The manual's examples run, and its links lead somewhere."""

import inspect
import re
import shlex
import shutil

import pytest

import wsbe
import wsbe.three
from tests.support.example import built_example
from tests.support.manual import blocks
from tests.support.tools import DATA, ROOT, run_wsbe
from wsbe.boot.check.probes import PROBES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for block in blocks(page, "python"):
        exec(compile(block, page.name, "exec"), namespace)


def test_the_manual_lists_every_probe():
    page = (ROOT / "docs" / "check.md").read_text()
    rows = re.findall(r"^\| `([\w-]+)` \|.*\| (bug|advice) \|$", page, re.MULTILINE)
    assert rows == [(probe.name, probe.severity) for probe in PROBES]


def test_the_readmes_headless_commands_run(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(DATA / "traces" / "serial.log", tmp_path)
    shutil.copy(ROOT / "native" / "example" / "desktop.c", tmp_path / "gui.c")
    shutil.copy(DATA / "released" / "live-session.wsbe", tmp_path / "drag.wsbe")
    shutil.copy(built_example() / "desktop.elf", tmp_path / "myos.iso")
    lines = [line for block in blocks(PAGES[0], "sh") for line in block.splitlines()]
    commands = [shlex.split(line, comments=True) for line in lines if line.startswith("wsbe ")]
    headless = [words[1:] for words in commands if words[1] != "run" and "--record" not in words]
    assert {words[0] for words in headless} == {"check", "boot", "trace", "replay", "guest", "port"}
    for arguments in headless:
        result = run_wsbe(*arguments, cwd=tmp_path)
        assert result.returncode == 0, result.stderr


def test_the_demo_still_fits_the_desktop():
    sim = wsbe.Simulator(scene="desktop")
    sim.replay(ROOT / "docs" / "demo.wsbe")
    windows = {window.title: window for window in sim.desktop.windows}
    assert windows["Calculator"].find("display").text == "42"
    assert windows["Widgets"].find("greeting").text == "Hello, wörld"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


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
