"""The one way by which input goes into a machine. What a PC would not deliver is not delivered."""

from collections.abc import Callable
from dataclasses import replace

from fakeos.clock import SECOND
from fakeos.mouse_commands import Command
from wsbe.boot import health
from wsbe.boot.qemu.controller import QUEUE_BYTES, Obstacle, in_set_2
from wsbe.boot.qemu.machine import Machine
from wsbe.play.waiting import run_until
from wsbe.traces.formats.chunk import Chunk, Device

OBSTACLE_TIMEOUT = SECOND
"""A driver turns a port off for a moment as it gives a command, and a busy one reads a key late."""
PASSING = (Obstacle.MOUSE_PORT_OFF, Obstacle.KEYBOARD_PORT_OFF)


def deliver(machine: Machine, device: Device, data: bytes) -> Obstacle | None:
    """Send mouse bytes or scancodes of set 1, now or once there is room. Return why not, if not."""
    controller, sent = machine.controller, data
    if device is Device.KEYBOARD and not controller.state.sends_set_1:
        sent = in_set_2(data)
    machine.inputs.append(Chunk(device, data, machine.now))
    obstacle, is_behind_a_key = None, False
    for start in range(0, len(sent), QUEUE_BYTES):
        part = sent[start : start + QUEUE_BYTES]
        if not (obstacle := _wait_for_room(machine, device, len(part))):
            is_behind_a_key = bool(controller.state.key_bytes_waiting)
            controller.queue(device, part)
    if device is Device.MOUSE:
        held_up_by = obstacle or (Obstacle.KEY_UNREAD if is_behind_a_key else None)
        controller.past = replace(controller.past, last_obstacle=held_up_by)
    return obstacle


def replug_mouse(machine: Machine, greeting: bytes) -> None:
    """The mouse forgets its set-up, and sends `greeting`: the AA 00 of its self-test."""
    machine.inputs.append(Chunk(Device.MOUSE, greeting, machine.now))
    wait_until_read(machine)
    if not machine.controller.unread():
        machine.controller.tell_mouse(Command.RESET)


def wait_until_read(machine: Machine) -> None:
    """Run until the OS has read all that it was sent, or has shown that it reads no keys."""
    unread = machine.controller.unread
    while device := unread():
        if device is Device.MOUSE:
            health.wait_for_the_driver(machine)
        elif not _wait_out(machine, Obstacle.KEY_UNREAD, lambda: unread() is Device.KEYBOARD):
            return


def _wait_for_room(machine: Machine, device: Device, size: int) -> Obstacle | None:
    controller = machine.controller
    if not controller.state.has_room(device, size):
        wait_until_read(machine)
    if (obstacle := controller.state.obstacle(device)) in PASSING:
        _wait_out(machine, obstacle, lambda: controller.state.obstacle(device) is obstacle)
    is_full = not controller.state.has_room(device, size)
    return controller.state.obstacle(device) or (Obstacle.KEY_UNREAD if is_full else None)


def _wait_out(machine: Machine, obstacle: Obstacle, holds: Callable[[], bool]) -> bool:
    """Return whether the obstacle has gone. One that has lasted before is waited for briefly."""
    controller = machine.controller
    timeout = 0 if obstacle in controller.past.lasting else OBSTACLE_TIMEOUT
    if has_gone := run_until(machine, lambda: not holds(), timeout):
        lasting = controller.past.lasting - {obstacle}
    else:
        health.refuse_halted(machine)
        lasting = controller.past.lasting | {obstacle}
    controller.past = replace(controller.past, lasting=lasting)
    return has_gone
