"""A process and all that it starts: their memory, and their end."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from math import inf
from pathlib import Path
from typing import Any

import psutil

KNOWS_SHARING = sys.platform == "linux"
"""Windows has no forks to share pages, and macOS tells only root what a process shares."""

# It waits for its input to close, which happens even if we are killed, and then ends its group.
_KEEPER = ["/bin/sh", "-c", "read _; kill -s KILL 0"]

if sys.platform == "win32":
    import ctypes
    from ctypes.wintypes import DWORD, HANDLE

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE
    _SUSPENDED, _EXTENDED_LIMITS, _KILL_ON_CLOSE, _MAY_ASSIGN = 0x4, 9, 0x2000, 0x101
    _PROCESS_LIST = 3

    class _Group:
        """A job object. Windows ends its processes when we close it, or die."""

        def __init__(self) -> None:
            # A new group gets no Ctrl-C. Suspended, it can start nothing outside the job.
            self.options = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | _SUSPENDED}
            self._job = HANDLE(_kernel.CreateJobObjectW(None, None))
            limits = (DWORD * 36)(0, 0, 0, 0, _KILL_ON_CLOSE)
            size = ctypes.sizeof(limits)
            if not _kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, size):
                raise ctypes.WinError(ctypes.get_last_error())

        def admit(self, pid: int) -> None:
            process = HANDLE(_kernel.OpenProcess(_MAY_ASSIGN, False, pid))
            _kernel.AssignProcessToJobObject(self._job, process)
            _kernel.CloseHandle(process)
            psutil.Process(pid).resume()

        def pids(self) -> list[int]:
            listed = (ctypes.c_uint64 * 4096)()  # two counts of 32 bits, and then the processes
            size = ctypes.sizeof(listed)
            _kernel.QueryInformationJobObject(self._job, _PROCESS_LIST, listed, size, None)
            return list(listed[1 : 1 + (listed[0] >> 32)])

        def end(self) -> None:
            _kernel.CloseHandle(self._job)

else:

    class _Group:
        """A process group, led by a keeper that ends it if we die."""

        def __init__(self) -> None:
            watched, self._lifeline = os.pipe()
            self._keeper = subprocess.Popen(_KEEPER, stdin=watched, process_group=0)
            os.close(watched)
            self.options: dict[str, Any] = {"process_group": self._keeper.pid}

        def admit(self, pid: int) -> None:
            """A fork calls this too, with 0 for itself, since either side may come first."""
            with suppress(OSError):
                os.setpgid(pid, self._keeper.pid)
            if not pid:
                os.close(self._lifeline)

        def pids(self) -> list[int]:
            found = []
            for pid in psutil.pids():
                with suppress(OSError):
                    if os.getpgid(pid) == self._keeper.pid != pid:
                        found.append(pid)
            return found

        def end(self) -> None:
            with suppress(ProcessLookupError, PermissionError):  # macOS, if all are zombies
                os.killpg(self._keeper.pid, signal.SIGKILL)
            os.close(self._lifeline)
            self._keeper.wait()


def _is_keeper(process: psutil.Process) -> bool:
    with suppress(psutil.Error):  # macOS may deny us the arguments of a process that we can kill.
        return psutil.POSIX and process.cmdline()[1:] == _KEEPER[1:]
    return False


def _still_holds(process: psutil.Process, resident: int) -> bool:
    """False for one that is exiting, whose pages have passed to those that shared them."""
    with suppress(psutil.Error):
        return process.memory_info().rss > resident / 2
    return False


def _data_that_forks_hold() -> float:
    """Their share of our anonymous pages. Our libraries' pages are shared with strangers too."""
    with suppress(OSError, KeyError):  # Linux tells from version 5.3 on.
        lines = Path("/proc/self/smaps_rollup").read_text().splitlines()[1:]
        kilobytes = {name: int(size) for name, size, _ in map(str.split, lines)}
        return 1024 * (kilobytes["Anonymous:"] - kilobytes["Pss_Anon:"])
    return inf


class ProcessTree:
    """Processes that cannot outlive this one. `adopt` the first once it has started."""

    def __init__(self, *, forked: bool) -> None:
        self.group = _Group()
        self._forked = forked
        self._members: list[psutil.Process] = []
        self._discount = 0.0

    def adopt(self, pid: int) -> None:
        with suppress(psutil.NoSuchProcess):  # On macOS, one that has already exited.
            self._members.append(psutil.Process(pid))
        self.group.admit(pid)

    def discount_memory(self) -> None:
        """Leave what they now hold out of `exceeds`, as what a fork inherits is left out."""
        self._look_for_members()
        self._discount = self._held()

    def exceeds(self, limit: float) -> bool:
        """Whether they hold more bytes than this."""
        for _ in range(3):  # One reading can be too high, if processes come and go during it.
            self._look_for_members()
            # The resident sizes are never less, and far quicker to read.
            if self._resident() <= limit or self._held() - self._discount <= limit:
                return False
        return True

    def end(self, *, running: bool) -> None:
        """End them all. If the first is still `running`, look for its descendants once more."""
        if running:
            self._look_for_members()
        for member in self._members:
            if not _is_keeper(member):  # That has a group of its own to end first.
                with suppress(psutil.Error):
                    member.kill()
        self.group.end()

    def _look_for_members(self) -> None:
        """Those in the group, and their descendants. One that was seen once stays a member."""
        known, self._members = self._members, []
        for pid in self.group.pids():
            with suppress(psutil.Error):
                known.append(psutil.Process(pid))
        for member in known:
            if member not in self._members and member.is_running():
                self._members.append(member)
                with suppress(psutil.Error):
                    self._members += set(member.children(recursive=True)) - set(self._members)

    def _ask(self, question: str) -> dict[psutil.Process, Any]:
        answers = {}
        for member in self._members:
            with suppress(psutil.Error):
                answers[member] = getattr(member, question)()
        return answers

    def _resident(self) -> float:
        return sum(each.rss for each in self._ask("memory_info").values())

    def _held(self) -> float:
        """On Linux a page that they share counts once, and not at all if it came from us."""
        if not KNOWS_SHARING:
            return self._resident()
        # The proportional size, pss, divides each page among those that hold it. A fork or an exit
        # shifts every share while we read them, so ours is read both before and after.
        before = self._inherited()
        sizes = self._ask("memory_full_info")
        theirs = [size for member, size in sizes.items() if _still_holds(member, size.rss)]
        inherited = max(before, self._inherited())
        return max(sum(each.uss for each in theirs), sum(each.pss for each in theirs) - inherited)

    def _inherited(self) -> float:
        """Of our pages they hold at most what we do not, and each at most as much as we do."""
        if not self._forked:
            return 0
        ours = psutil.Process().memory_full_info()
        alike = len(self._members) * (ours.pss - ours.uss)
        return min(ours.rss - ours.pss, alike, _data_that_forks_hold())
