"""A console and a terminal, each of which shows what is typed in it."""

import wsbe


def build(desktop):
    def enter(line):
        console.write(f"\x1b[1mYou said\t{line}\n" * 3)

    def echo(data):
        terminal.write(data.replace(b"\r", b"\r\n"))

    console = wsbe.Console(enter, prompt="é$ ", max_lines=30, name="console")
    console.write("A line that is too long to fit in one row of it.\n" * 9 + "open: ")
    desktop.create_window(20, 20, 280, 200, title="Log").add(console).focus()

    terminal = wsbe.Terminal(on_input=echo, scrollback=20, name="other console")
    window = desktop.create_window(310, 150, 300, 220, title="Shell")
    window.add(wsbe.Column(wsbe.Label("A shell"), terminal))
    terminal.write("\x1b[1;32mgreen\x1b[m λ \x1b[7;48;2;1;2;3m┌─\x1b[m\r\n".encode() * 16)
    terminal.write(b"\x1b[4m$ ")
