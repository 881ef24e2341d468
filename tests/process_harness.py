"""For tests of child processes, on any system."""

import os
import sys
import time

import psutil
import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals or descriptors")
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


def assert_ended(pid):
    for _ in range(200):
        try:
            if (process := psutil.Process(pid)).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.05)
    process.kill()
    pytest.fail("the process outlived its run")
