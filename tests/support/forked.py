"""Runs `wsbe` in forks of one process that has imported it, as imports are most of a short run.

Run as a program, this file is that process. Its standard input is a socket, on which each request
comes with two pipes for the command's output, and is answered with the exit status.
"""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path


@cache
def _forker():
    """The process ends when its socket closes, which is when this one ends."""
    near, far = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with far:
        return near, subprocess.Popen([sys.executable, "-P", __file__], stdin=far)


def run(arguments, cwd, timeout):
    """As `subprocess.run` with no input, and with the output captured as text. One at a time."""
    line, _ = _forker()
    request = json.dumps([arguments, str(Path(cwd).absolute()), dict(os.environ), timeout])
    readers, writers = zip(os.pipe(), os.pipe(), strict=True)
    socket.send_fds(line, [request.encode()], writers)
    for writer in writers:
        os.close(writer)
    with ThreadPoolExecutor() as threads:
        readings = [threads.submit(_read_all, reader) for reader in readers]
        status = int(line.recv(16))
    if status == -signal.SIGALRM:
        raise subprocess.TimeoutExpired(arguments, timeout)
    return subprocess.CompletedProcess(arguments, status, *(each.result() for each in readings))


def _read_all(pipe):
    with os.fdopen(pipe) as file:
        return file.read()


def _become_command(pipes, arguments, cwd, environment, timeout):
    """The command ends as the real one does, by an exit of the interpreter."""
    for number, file in enumerate([os.open(os.devnull, os.O_RDONLY), *pipes]):
        os.dup2(file, number)
        os.close(file)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    # The old streams remember what kind of file they began on.
    sys.stdout, sys.stderr = (
        open(number, "w", errors=old.errors, closefd=False)  # noqa: SIM115
        for number, old in ((1, sys.stdout), (2, sys.stderr))
    )
    sys.stderr.reconfigure(line_buffering=True)
    sys.argv[1:] = arguments
    sys.path.insert(0, cwd)
    signal.alarm(timeout)
    import_module("wsbe.cli").main()


def _serve(line):
    gc.disable()
    for command in import_module("wsbe.cli.running").COMMANDS:
        import_module(f"wsbe.cli.{command}")
    import_module("wsbe.desktop.simulator")
    while True:
        request, pipes, _, _ = socket.recv_fds(line, 1 << 20, 2)
        if not request:
            return
        if not (child := os.fork()):
            line.detach()
            _become_command(pipes, *json.loads(request))
        for pipe in pipes:
            os.close(pipe)
        line.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


if __name__ == "__main__":
    _serve(socket.socket(fileno=0))
