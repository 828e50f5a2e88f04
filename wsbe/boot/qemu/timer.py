"""Runs the machine for an exact time.

With `-icount`, QEMU's clock counts instructions, but it has no command to run until a time. So a
spare timer of the HPET is set to write to the pvpanic device, which pauses the machine on the spot.
An OS may take the HPET over and so disarm that timer. A watchdog then stops the machine a little
later, though not at an exact instruction. Both devices are second functions of empty PCI slots,
where firmware and most systems do not look.
"""

from dataclasses import dataclass, replace
from time import sleep
from typing import Any

from fakeos.clock import MILLISECOND, SECOND
from wsbe.boot.qemu.exceptions import ends_in_a_loop, read_exceptions
from wsbe.boot.qemu.process import Qemu
from wsbe.boot.qemu.processor import busiest, read_processors

ARGUMENTS = (
    *("-global", "hpet.msi=on", "-global", "hpet.timers=8"),
    *("-device", "pvpanic-pci,addr=0x1e.1", "-device", "i6300esb,addr=0x1d.1"),
    *("-action", "panic=pause,watchdog=pause,reboot=shutdown,shutdown=pause"),
)
LONGEST_RUN = SECOND
"""The most that one stage of the watchdog can count."""

HPET_CONFIG, HPET_COUNTER, HPET_ENABLED = 0xFED00010, 0xFED000F0, 1
STOP_TIMER, BRAKE_TIMER = 0xFED001C0, 0xFED001E0
"""The last two of eight, since an OS takes those it needs from the first."""
SEND_A_MESSAGE, PERIODIC = 0x4004, 0x08
TICKS = 100
"""How far the HPET's counter goes in a microsecond."""
SPREAD = 61
"""Stops are up to so many ticks late, or a short loop might always be met at the same place."""
BRAKE_TICKS, BRAKE_PERIOD = 10, 100
"""Before QEMU pauses, it lets the clock leap to the next timer. So a second one follows the first.

That brake must repeat. A halted machine's clock also leaps, and now and then QEMU makes that leap
before it has counted the instructions that led to the halt. The clock then lands a little past both
timers, and without a further one it would go on to the OS's next tick.
"""
LONGEST_LEAP = 60 * MILLISECOND
LATEST_STOP = MILLISECOND * TICKS
"""Such a stop is late by the time of at most 65,535 instructions."""

PANIC_PCI, PANIC = 0x1E << 3 | 1, 0xFED08000
WATCHDOG_PCI, WATCHDOG = 0x1D << 3 | 1, 0xFED09000
WATCHDOG_TICK_NS = 960
WATCHDOG_MARGIN = 3
"""Microseconds by which its first stage outlasts a run. Else that might act as the brake, and where
a stop lands would depend on the one before it."""
UNLOCK = (f"writew {WATCHDOG + 12} 0x80", f"writew {WATCHDOG + 12} 0x86")

MOST_TAKEOVERS = 8
LONG_GRACE, SHORT_GRACE = SECOND // 2, MILLISECOND // 10
"""How long after the HPET's timer the watchdog fires: at first, and once it is relied on."""
WATCH_EVERY_S, WATCHED, GLANCE_S = 0.1, 80, 0.002
FEWEST_INSTRUCTIONS = 2_000_000
"""What a machine runs in WATCHED looks, unless all of them fault. A busy host does far more."""
FAULT_LOOP = "kept returning from its handler to the same fault"
STALLED = "is caught in faults, or has left its memory"
TRIPLE_FAULT, RESET, POWER_OFF = "had a triple fault", "reset the machine", "turned the machine off"


class OSStopped(Exception):
    """The OS cannot go on. The message says why, in words that go on from "the OS"."""


def raise_if_ended(qemu: Qemu, event: dict[str, Any]) -> None:
    if event["event"] == "SHUTDOWN":
        if event["data"]["reason"] != "guest-reset":
            raise OSStopped(POWER_OFF)
        raise OSStopped(TRIPLE_FAULT if qemu.has_triple_faulted() else RESET)


@dataclass
class TimerState:
    now: int = 0
    """Microseconds since power-on."""
    origin: int = 0
    """What the HPET's counter would have read at power-on."""
    takeovers: int = 0
    exact: bool = True
    """Whether every stop so far would come at the same instruction in another run."""


class Timer:
    def __init__(self, qemu: Qemu) -> None:
        self._qemu = qemu
        self._state = TimerState()
        # From 9.1 on, QEMU puts a timer off by a microsecond as it is made periodic.
        self._brake_ticks = BRAKE_TICKS - (TICKS if qemu.release >= (9, 1) else 0)
        self._set_up()

    @property
    def now(self) -> int:
        return self._state.now

    @property
    def exact(self) -> bool:
        return self._state.exact

    def save(self) -> TimerState:
        return replace(self._state)

    def restore(self, state: TimerState) -> None:
        self._state = replace(state)

    def run(self, duration: int) -> None:
        """Run for up to LONGEST_RUN. If the OS takes the HPET over, a second more may pass."""
        if not self._run_to(self._state.now + duration):
            self._get_the_hpet_back()

    def leap(self, duration: int) -> None:
        """Run for a moment without the brake, so that the clock leaps to the OS's next tick."""
        state = self._state
        if self._run_to(state.now + duration, LONGEST_LEAP):
            state.now = -((state.origin - self._counter()) // TICKS)
        else:
            self._get_the_hpet_back()

    def release(self) -> None:
        """Let the machine run on without end, for a debugger. `reclaim` undoes that."""
        self._qemu.bus(f"writel {STOP_TIMER} 0", f"writel {BRAKE_TIMER} 0")
        self._qemu.write_pci(WATCHDOG_PCI, 0x68, "b", 0)

    def reclaim(self) -> None:
        """Stop the machine wherever it is, and go on from there."""
        self._qemu.ask("stop")
        self._qemu.events.clear()
        self._state.exact = False
        self._set_up()
        self._count_from_here()

    def _get_the_hpet_back(self) -> None:
        state = self._state
        state.takeovers += 1
        was_counting = self._set_up()
        if was_counting and state.takeovers <= MOST_TAKEOVERS:
            if self._run_to_a_known_time():
                return
            state.takeovers = MOST_TAKEOVERS + 1
            self._set_up()
        # The watchdog's stop has to do. It comes late by chance unless the processor is halted.
        state.now += self._grace
        state.exact &= busiest(read_processors(self._qemu)).halted
        self._count_from_here()

    @property
    def _grace(self) -> int:
        return LONG_GRACE if self._state.takeovers <= MOST_TAKEOVERS else SHORT_GRACE

    def _run_to_a_known_time(self) -> bool:
        """From the watchdog's late stop, run on to a count that every run will choose alike."""
        state, second, counter = self._state, SECOND * TICKS, self._counter()
        target = state.origin + state.now * TICKS + second
        if not 0 < target - counter <= second:  # The OS has set the counter.
            target = counter - counter % second + second
        state.origin = target - second - state.now * TICKS
        return self._run_to(state.now + SECOND)

    def _run_to(self, time: int, leap: int = 0) -> bool:
        """Return whether it was the HPET that stopped the machine."""
        state = self._state
        count = state.origin + time * TICKS + time % SPREAD
        if time == state.now and self._qemu.release >= (10, 0):
            # That QEMU often loses a timer that is overdue, so up to two instructions must run.
            count = self._counter() + 1
        first_stage = time + leap - state.now + WATCHDOG_MARGIN
        self._qemu.bus(
            f"writeq {STOP_TIMER + 8} {count}",
            f"writel {BRAKE_TIMER} {SEND_A_MESSAGE}",  # Or the count would be its period.
            f"writeq {BRAKE_TIMER + 8} {count + self._brake_ticks + leap * TICKS}",
            f"writel {BRAKE_TIMER} {SEND_A_MESSAGE | PERIODIC}",
            *(*UNLOCK, f"writel {WATCHDOG} {first_stage * 1000 // WATCHDOG_TICK_NS}"),
            *(*UNLOCK, f"writew {WATCHDOG + 12} 0x100"),
        )
        self._qemu.ask("cont")
        state.now = time  # Even if the OS ends the machine, so that a replay reaches that end.
        is_exact = self._wait_for_the_stop()
        if is_exact and abs(self._counter() - count) > LATEST_STOP + leap * TICKS:
            self._count_from_here()  # The OS has moved the counter past the timer.
        return is_exact

    def _wait_for_the_stop(self) -> bool:
        qemu = self._qemu
        heard: dict[str, dict[str, Any]] = {}
        counts: list[int] = []
        while "STOP" not in heard:
            if event := qemu.next_event(WATCH_EVERY_S):
                heard[event["event"]] = event
                continue
            if "GUEST_PANICKED" in heard:
                qemu.ask("stop")  # A timer that is overdue may fire before the machine has started.
                continue
            counts.append(qemu.instructions())
            crawls = (
                len(counts) > WATCHED and counts[-1] - counts[-1 - WATCHED] < FEWEST_INSTRUCTIONS
            )
            # The processor runs on during a look, so a single one may mislead.
            if crawls or all(self._is_outside_memory() for _ in range(2)) or qemu.is_log_full:
                self.reclaim()
                raise OSStopped(STALLED)
            if qemu.has_own_log and self._is_in_a_fault_loop():
                self.reclaim()
                raise OSStopped(FAULT_LOOP)
            # No run holds more instructions than nanoseconds, so the OS has unmapped both devices.
            if counts[-1] - counts[0] > 2 * LONGEST_RUN * 1000:
                self._state.exact = False
                qemu.ask("stop")
        for event in heard.values():
            raise_if_ended(qemu, event)
        if qemu.is_log_full:
            raise OSStopped(STALLED)
        return "GUEST_PANICKED" in heard

    def _is_in_a_fault_loop(self) -> bool:
        """QEMU is so slow at exceptions that a run of nothing else would take minutes."""
        with self._qemu.logging_interrupts() as log:
            sleep(GLANCE_S)
        return ends_in_a_loop(read_exceptions(log))

    def _is_outside_memory(self) -> bool:
        """After a wild jump, QEMU runs the zeros that it reads there, a hundred times slower."""
        first = read_processors(self._qemu)[0]
        physical = None if first.in_smm else self._qemu.physical_address(first.address)
        return physical is not None and "Host" not in self._qemu.monitor(f"gpa2hva {physical:#x}")

    def _counter(self) -> int:
        return self._qemu.bus(f"readq {HPET_COUNTER}")[0]

    def _count_from_here(self) -> None:
        self._state.origin = self._counter() - self._state.now * TICKS

    def _set_up(self) -> bool:
        """Map both devices and wire the timers to them. Return whether the HPET was counting."""
        for device, address in ((PANIC_PCI, PANIC), (WATCHDOG_PCI, WATCHDOG)):
            self._qemu.write_pci(device, 0x10, "l", address)
            self._qemu.write_pci(device, 0x04, "w", 2)
        # The watchdog is to count at its fast rate, raise no interrupt, and start.
        self._qemu.write_pci(WATCHDOG_PCI, 0x60, "w", 7)
        self._qemu.write_pci(WATCHDOG_PCI, 0x68, "b", 2)
        self._qemu.bus(*UNLOCK, f"writel {WATCHDOG + 4} {self._grace * 1000 // WATCHDOG_TICK_NS}")
        for timer, message in ((STOP_TIMER, 1), (BRAKE_TIMER, 0)):
            self._qemu.bus(
                f"writeq {timer + 0x10} {PANIC << 32 | message}",
                f"writel {timer} {SEND_A_MESSAGE}",
                f"writeq {timer + 8} {1 << 52}",
            )
        self._qemu.bus(
            f"writel {BRAKE_TIMER} {SEND_A_MESSAGE | PERIODIC}",
            f"writeq {BRAKE_TIMER + 8} {BRAKE_PERIOD}",
        )
        (config,) = self._qemu.bus(f"readl {HPET_CONFIG}")
        self._qemu.bus(f"writel {HPET_CONFIG} {config | HPET_ENABLED}")
        return bool(config & HPET_ENABLED)
