"""The fork server: a worker that has imported the suite, and forks for each round.

docs/formats.md has its protocol, and src/worker/fork_pool.h says how bstore uses it.
"""

from __future__ import annotations

import array
import atexit
import ctypes
import fcntl
import gc
import json
import os
import re
import resource
import signal
import socket
import sys
import warnings
import weakref
from pathlib import Path
from typing import Callable, NoReturn

from bstore_wire import LIBRARY, REPLIES, REQUESTS, Message, Wire

DEVICE_RUNTIMES = re.compile(
    rb"/lib(cuda|cudart|OpenCL|pocl|ze_loader|sycl|amdhip64|hsa-runtime64|vulkan|mpi)[.-]"
)
# jemalloc, which Arrow brings to pandas, sees to its own thread when a process forks.
HARMLESS_THREADS = ("jemalloc_bg_thd",)
DESCRIPTOR_COUNT = 3
MAX_REQUEST_BYTES = 1 << 16


def count_threads() -> int:
    names = (path.read_text().strip() for path in Path("/proc/self/task").glob("*/comm"))
    return sum(name not in HARMLESS_THREADS for name in names)


def has_children() -> bool:
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def list_open_files(access: int) -> list[int]:
    """Returns the descriptors of the regular files that the imports have left open in this way."""
    paths = (path for path in Path("/proc/self/fd").iterdir() if path.is_file())
    descriptors = (int(path.name) for path in paths if int(path.name) > REPLIES)
    return [
        each for each in descriptors if fcntl.fcntl(each, fcntl.F_GETFL) & os.O_ACCMODE == access
    ]


def fork() -> int:
    """Forks without Python's warning of threads, which can_fork() judges more finely."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return os.fork()


def can_fork() -> bool:
    """Whether a fork of this process would have all that its imports have started.

    Threads are counted after a trial, since some libraries stop theirs for a fork, and start them
    again when they are needed. OpenBLAS, which numpy loads, is one of those.
    """
    if has_children() or DEVICE_RUNTIMES.search(Path("/proc/self/maps").read_bytes()):
        return False
    if list_open_files(os.O_RDWR):  # such as a database, which would carry state from cell to cell
        return False
    child = fork()
    if child == 0:
        os._exit(0)
    os.waitpid(child, 0)
    return count_threads() == 1


def receive_request(channel: socket.socket) -> tuple[Message, list[int]]:
    descriptors = array.array("i")
    space = socket.CMSG_SPACE(DESCRIPTOR_COUNT * descriptors.itemsize)
    line, attachments, _, _ = channel.recvmsg(MAX_REQUEST_BYTES, space)
    for _, _, data in attachments:
        descriptors.frombytes(data)
    return json.loads(line or '{"type": "finish"}'), list(descriptors)


def flush_output() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    ctypes.CDLL(None).fflush(None)


def exit_quickly() -> NoReturn:
    """Runs the exit handlers, but does not free each module, which may take longer than a round."""
    atexit._run_exitfuncs()
    flush_output()
    os._exit(0)


def become_worker(request: Message, descriptors: list[int]) -> None:
    """Gives a new fork its own connections, variables and process group."""
    _, channel, output = descriptors
    os.setpgid(0, 0)
    for source, target in ((channel, REQUESTS), (channel, REPLIES), (output, 1), (output, 2)):
        os.dup2(source, target)
    for descriptor in descriptors:
        os.close(descriptor)
    os.environ.update(request["variables"])
    # What the imports have left is for the server to clean up.
    atexit._clear()
    weakref.finalize._registry.clear()  # type: ignore[attr-defined]
    weakref.finalize._registered_with_atexit = False  # type: ignore[attr-defined]


def serve_forks(wire: Wire, serve: Callable[[], None]) -> NoReturn:
    """Answers "fork" requests until bstore has no more. Each fork calls `serve`."""
    library = ctypes.CDLL(LIBRARY)
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [])
    library.bstore_supervisor_prepare()
    channel = socket.socket(fileno=REQUESTS)
    channel.settimeout(None)  # a suite may have set a default
    # Otherwise a fork's collector would write to every inherited object, and so copy its page.
    getattr(gc, "freeze", gc.collect)()
    positions = {each: os.lseek(each, 0, os.SEEK_CUR) for each in list_open_files(os.O_RDONLY)}
    flush_output()
    wire.send("serving", memory=resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)

    while True:
        request, descriptors = receive_request(channel)
        if request["type"] != "fork":
            exit_quickly()
        for descriptor, position in positions.items():  # which a fork shares with its server
            os.lseek(descriptor, position, os.SEEK_SET)
        worker = fork()
        if worker == 0:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
            become_worker(request, descriptors)
            serve()
            exit_quickly()
        control, *others = descriptors
        for descriptor in others:
            os.close(descriptor)
        library.bstore_supervise_fork(worker, control)
        os.close(control)
