import sys
import threading
import time

from wsbe.kernel.binding import lib, new


def test_no_other_thread_runs_during_a_kernel_call():
    """With a long switch interval, a waiting thread runs only if a call gives up the GIL."""
    noise = bytes(1 << 22)
    mouse = new("wk_ps2 *")
    ticks, stop = [], threading.Event()

    def tick():
        while not stop.is_set():
            ticks.append(None)
            time.sleep(0.0001)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    other = threading.Thread(target=tick)
    try:
        other.start()
        before = len(ticks)
        for _ in range(5):
            lib.wk_ps2_scan(mouse, noise, 0, len(noise), 0)
        assert len(ticks) == before
    finally:
        sys.setswitchinterval(interval)
        stop.set()
        other.join()
