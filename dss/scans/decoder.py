"""Decodes compressed DICOM frames in a child process, because GDCM aborts on some damaged data.

The child runs this file as a script. It is kept for the next frame, and ends when its input is closed.
"""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SECONDS = 60
_MEMORY_BYTES = 3 * 2**30


class _Child:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: Any = None
        self._parent = 0
        atexit.register(self._stop)

    def decode(self, frame: bytes, options: dict[str, Any]) -> NDArray[np.integer]:
        with self._lock:
            if self._parent != os.getpid() or self._process.poll() is not None:
                self._start()
            watchdog = threading.Timer(_SECONDS, self._process.kill)
            watchdog.start()
            try:
                pickle.dump((frame, options), self._process.stdin)
                self._process.stdin.flush()
                return pickle.load(self._process.stdout)
            except BaseException:
                self._stop()
                raise
            finally:
                watchdog.cancel()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
        )
        self._parent = os.getpid()

    def _stop(self) -> None:
        if self._parent == os.getpid():
            self._parent = 0
            with contextlib.suppress(BrokenPipeError), self._process:
                self._process.kill()


decode_apart = _Child().decode


def _serve() -> None:
    """Answer requests until one fails: after that the decoders' state cannot be trusted."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the decoders print must not mix with the answers
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    from pydicom.encaps import encapsulate
    from pydicom.pixels import get_decoder

    while True:
        frame, options = pickle.load(sys.stdin.buffer)
        values, _ = get_decoder(options["transfer_syntax_uid"]).as_array(encapsulate([frame]), **options)
        pickle.dump(values, answers)
        answers.flush()


if __name__ == "__main__":
    _serve()
