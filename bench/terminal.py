"""A flood of text through `wsbe.Terminal`, with a frame after each read. pyte draws nothing."""

import inspect
from collections.abc import Iterator

import pyte

import wsbe
from bench.harness import Comparison, busy

READ = 4096


def comparisons() -> Iterator[Comparison]:
    text = inspect.getsource(inspect).replace("\n", "\r\n").encode()[: 8 * READ]
    reads = [text[at : at + READ] for at in range(0, len(text), READ)]
    screen = pyte.Screen(80, 24)
    stream = pyte.ByteStream(screen)
    with wsbe.Simulator(scene="terminal") as sim:
        terminal = sim.desktop.windows[-1].find("terminal")

        def ours() -> None:
            for read in reads:
                terminal.write(read)
                sim.pump()

        def theirs() -> None:
            for read in reads:
                stream.feed(read)

        ours(), theirs()
        assert terminal.lines == [line.rstrip() for line in screen.display]
        timers = busy(ours, len(reads)), busy(theirs, len(reads))
        yield Comparison("a flood of terminal text", "80×24, 4 KiB a frame", "pyte", *timers)
