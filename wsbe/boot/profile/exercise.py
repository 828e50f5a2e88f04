"""The input that an OS gets if the user brings no trace."""

from wsbe.play.player import Player

MOVES = [(16, 12)] * 2 + [(-16, -12)] * 2 + [(-16, 12), (16, 12), (16, -12), (-16, -12)]
"""They end where they began, and the first lead away from the corner where a cursor may start."""
DRAG = [(12, 8)] * 4
TEXT = "abc"
PAUSE_S = 0.1
"""A click may be answered late, by a program that has to be woken."""


def exercise(player: Player) -> None:
    """Move, drag, click and type. Keys come last, as one that is left unread blocks the mouse."""
    mouse = player.mouse
    for dx, dy in MOVES:
        mouse.move_by(dx, dy)
    mouse.press()
    for dx, dy in DRAG:
        mouse.move_by(dx, dy)
    mouse.release()
    player.wait(PAUSE_S)
    mouse.click()
    player.wait(PAUSE_S)
    player.keyboard.type(TEXT)
