"""`python install_python.py FOLDER CACHE` installs conda-forge's Python for Windows.

It uses conda's own library, so that a machine needs neither conda nor micromamba.
"""

import asyncio
import sys
from pathlib import Path


async def install(folder, cache):
    import rattler  # Not at the top: pytest imports this file on Windows too.

    windows = rattler.Subdir("win-64")
    packages = await rattler.solve(
        ["conda-forge"],
        ["python=3.11"],
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        platforms=[windows, "noarch"],
    )
    await rattler.install(packages, folder, cache, platform=windows, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*map(Path, sys.argv[1:])))
