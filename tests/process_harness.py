"""For tests of child processes, on any system."""

import os
import sys
import time

import psutil
import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals or descriptors")
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
SLOWNESS = 1 if os.name == "posix" else 10
"""Short time limits are multiplied by this. Under Wine, starting a process can take seconds."""


def assert_ended(pid):
    for _ in range(200 * SLOWNESS):
        try:
            if (process := psutil.Process(pid)).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.05)
    process.kill()
    pytest.fail("the process outlived its run")
