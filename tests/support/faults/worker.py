"""A job in a process of its own, which the kernel stops after each effect that it has.

inotify is set to send SIGSTOP, so nothing in wikigate or its libraries is patched, and the stops
also fall inside libgit2 and SQLite. A server counts a request as an effect by touching a file.
"""

import ctypes
import fcntl
import os
import pickle
import resource
import signal
import struct
import sys
import traceback
import warnings
from pathlib import Path

import pytest

_VERBS = {0x2: "write", 0x80: "rename to", 0x100: "create", 0x200: "delete"}
_IS_FOLDER = 0x40000000
_HEADER = struct.Struct("iIII")


class Worker:
    def __init__(self, job, watched: Path, is_privileged=True):
        if sys.platform != "linux":
            pytest.skip("Stopping a process at each of its effects needs Linux.")
        self._libc, self._root, self._folders = ctypes.CDLL(None, use_errno=True), watched, {}
        self._events = self._libc.inotify_init1(os.O_NONBLOCK)
        assert self._events >= 0, os.strerror(ctypes.get_errno())
        self._watch(watched)
        self._result, writing = os.pipe()
        fcntl.fcntl(writing, fcntl.F_SETPIPE_SZ, 1 << 20)
        # The servers' threads are idle, and the child never uses them.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            self._pid = os.fork()
        if not self._pid:
            if not is_privileged:
                # Version 3, this process, no capability: even root then obeys a file's mode.
                self._libc.capset(struct.pack("Ii", 0x20080522, 0), bytes(24))
            _work(job, writing)
        os.close(writing)
        self._is_alive = self._wait()
        fcntl.fcntl(self._events, fcntl.F_SETOWN, self._pid)
        fcntl.fcntl(self._events, fcntl.F_SETSIG, signal.SIGSTOP)
        fcntl.fcntl(self._events, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.kill()
        os.close(self._events)
        os.close(self._result)

    def effects(self):
        """Each is given while the worker stands still, just after it."""
        while self._resume():
            yield from self._read()

    def kill(self):
        if self._is_alive:
            os.kill(self._pid, signal.SIGKILL)
            self._is_alive = self._wait()

    def limit_files(self, size):
        """From now on, a write beyond this size fails, as all do on a full disk."""
        resource.prlimit(self._pid, resource.RLIMIT_FSIZE, (size, size))

    def release(self):
        """Lets it run on, unwatched."""
        fcntl.fcntl(self._events, fcntl.F_SETFL, os.O_NONBLOCK)
        if self._is_alive:
            os.kill(self._pid, signal.SIGCONT)

    def wait(self):
        self.release()
        while self._resume():
            pass

    def finish(self):
        """What the job returns. An exception that escapes from it fails the test."""
        self.wait()
        data = os.read(self._result, 1 << 20)
        assert data, "The worker crashed."
        result, crash = pickle.loads(data)
        assert not crash, crash
        return result

    def _resume(self):
        if self._is_alive:
            os.kill(self._pid, signal.SIGCONT)
            self._is_alive = self._wait()
        return self._is_alive

    def _wait(self):
        return os.WIFSTOPPED(os.waitpid(self._pid, os.WUNTRACED)[1])

    def _watch(self, top):
        for folder, inner, _ in os.walk(top):
            number = self._libc.inotify_add_watch(self._events, os.fsencode(folder), sum(_VERBS))
            self._folders[number] = Path(folder)
            # A loose object is seen as its temporary file, since its own name varies with the time.
            inner[:] = [name for name in inner if not _is_loose(Path(folder, name))]

    def _read(self):
        try:
            data = os.read(self._events, 1 << 16)
        except BlockingIOError:
            return
        while data:
            number, mask, _, size = _HEADER.unpack_from(data)
            name, data = data[_HEADER.size :][:size].rstrip(b"\0"), data[_HEADER.size + size :]
            path = self._folders[number] / os.fsdecode(name)
            if (verb := _VERBS.get(mask & ~_IS_FOLDER)) and not _is_loose(path):
                if mask & _IS_FOLDER:
                    self._watch(path)
                yield f"{verb} {path.relative_to(self._root)}"


def _is_loose(path):
    return path.parent.name == "objects" and len(path.name) == 2


def _work(job, pipe):
    try:
        os.kill(os.getpid(), signal.SIGSTOP)
        try:
            result = job(), ""
        except BaseException:
            result = None, traceback.format_exc()
        os.write(pipe, pickle.dumps(result))
    finally:
        os._exit(0)
