"""Peers that cannot share our environment, because they pin other versions of NumPy."""

import shutil
import subprocess
import venv
from pathlib import Path

FOLDER = Path(__file__).with_name(".peers")


class MissingPeer(Exception):
    """The message says how to get the peer, or why it could not be had."""


def environment(requirement: str) -> Path:
    """The Python of an environment that holds `requirement`. It is made the first time, which needs the network."""
    folder = FOLDER / requirement.partition("=")[0]
    python = folder / "bin" / "python"
    if not (ready := folder / "ready").exists():
        venv.create(folder, clear=True, symlinks=True, with_pip=True)
        if subprocess.run([python, "-m", "pip", "install", "--retries=1", requirement], capture_output=True).returncode:
            shutil.rmtree(folder)
            raise MissingPeer(f"pip could not install {requirement}")
        ready.touch()
    return python
