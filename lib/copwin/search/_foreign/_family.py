"""A solver's process and all that it starts: their memory, and their end."""

import os
import signal
import subprocess
from contextlib import suppress

import psutil

# It waits for its input to close, which happens even if we are killed, and then ends its group.
_KEEPER = ("/bin/sh", "-c", "read _; kill -s KILL 0")


class Family:
    """A process group that cannot outlive this process. `adopt` the solver once it has started."""

    def __init__(self) -> None:
        watched, self.lifeline = os.pipe()
        self._keeper = subprocess.Popen(_KEEPER, stdin=watched, process_group=0)
        os.close(watched)
        self.group = self._keeper.pid
        self._head: psutil.Process | None = None
        self._descendants: set[psutil.Process] = set()

    def adopt(self, pid: int) -> None:
        self._head = psutil.Process(pid)

    def members(self) -> list[psutil.Process]:
        """With those that have left the group or lost their parent, if they were ever seen."""
        assert self._head
        with suppress(psutil.Error):
            self._descendants.update(self._head.children(recursive=True))
        self._descendants = {each for each in self._descendants if each.is_running()}
        return [self._head, *self._descendants]

    def exceeds(self, limit: float) -> bool:
        """Whether they hold more bytes than this. Pages shared with us do not count."""
        members = self.members()
        resident = private = 0
        for member in members:
            with suppress(psutil.Error):
                resident += member.memory_info().rss
        for member in members if resident > limit else ():  # This measure is the slower by far.
            with suppress(psutil.Error):
                private += member.memory_full_info().uss
        return private > limit

    def end(self, *, running: bool) -> None:
        """End them all. If the solver is still `running`, look for its descendants once more."""
        for member in self.members() if running and self._head else self._descendants:
            with suppress(psutil.Error):
                member.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.group, signal.SIGKILL)
        os.close(self.lifeline)
        self._keeper.wait()
