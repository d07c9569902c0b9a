"""Finding, loading and running a plugin's model files."""

import contextlib
import functools
import os
import queue
import threading
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dss.errors import InputError, suggest

Model = TypeVar("Model")

_loading = threading.RLock()


class BrokenModel(InputError):
    """A model file that cannot be used. The fault lies with the installation, not with the image."""


def model_path(plugin: str, shipped: Path) -> Path:
    """The clinic's own `$DSS_MODELS/<plugin>/<name>` where there is one, else the shipped file."""
    own = training_folder(plugin) / shipped.name
    return own if os.environ.get("DSS_MODELS") and own.exists() else shipped


def training_folder(plugin: str) -> Path:
    """Where `dss train` writes by default. A model there is used only once `DSS_MODELS` names its parent."""
    return Path(os.environ.get("DSS_MODELS") or "dss-models") / plugin


def check_models_folder(plugins: Collection[str]) -> None:
    """Refuse a mistyped `DSS_MODELS`, with which the shipped models would be used in place of the clinic's own."""
    if not (folder := os.environ.get("DSS_MODELS")):
        return
    if not Path(folder).is_dir():
        raise InputError(f"DSS_MODELS names {folder}, which is not a folder; correct it or unset it")
    entries = sorted(path.name for path in Path(folder).iterdir() if not path.name.startswith("."))
    misspelt = [name for name in entries if name not in plugins and name.replace("_", "-") in plugins]
    if others := misspelt if any((Path(folder) / plugin).is_dir() for plugin in plugins) else entries:
        raise InputError(
            f"DSS_MODELS names {folder}, which must hold a folder for each plugin with models of your own, "
            f"but holds '{others[0]}'{suggest(others[0], plugins)}"
        )


def load_model(path: Path, load: Callable[[Path], Model]) -> Model:
    """Return `load(path)`, which is kept until the file changes: `load_model(path, TFLiteModel)`.

    Pass the same function each time, not a new lambda. A file that cannot be loaded is reported as a broken model.
    """
    try:
        with _loading:  # threads that start together then load a model once
            status = path.stat()
            return _cached(path.absolute(), load, status.st_mtime_ns, status.st_size)
    except (InputError, ImportError):
        raise
    except Exception as error:
        raise _broken_model(path, error) from error


@functools.lru_cache(maxsize=64)  # a model and its checksum take a place each
def _cached(path: Path, load: Callable[[Path], Any], _modified: int, _size: int) -> Any:
    return load(path)


def _broken_model(path: Path, error: Exception) -> BrokenModel:
    fault = f"cannot be read ({error.strerror})" if isinstance(error, OSError) else "is damaged"
    return BrokenModel(f"the model file {path} {fault}; install or train it again")


class TFLiteModel:
    """A .tflite file with one float input, run by LiteRT on one core. Several threads can run it at once.

    A file may have a signature for each of several shapes of input. `shape` is then that of the first by name.
    """

    def __init__(self, path: Path) -> None:
        try:
            self._content = Path(path).read_bytes()  # on Windows, LiteRT cannot open a path that is not ASCII
            runners = self._new_runners()
        except (OSError, ValueError, RuntimeError) as error:
            raise _broken_model(path, error) from error
        self.shape: tuple[int, ...] = next(iter(runners))
        self._idle: queue.LifoQueue[Any] = queue.LifoQueue()
        self._idle.put(runners)

    def __call__(self, x: NDArray[np.floating]) -> list[NDArray[np.float32]]:
        """The outputs, in the order of their names."""
        try:
            runners = self._idle.get_nowait()
        except queue.Empty:
            runners = self._new_runners()
        try:
            runner, name = runners.get(x.shape, runners[self.shape])
            outputs = runner(**{name: np.ascontiguousarray(x, np.float32)})
        finally:
            self._idle.put(runners)
        return [outputs[name] for name in sorted(outputs)]

    def _new_runners(self) -> dict[tuple[int, ...], tuple[Any, str]]:
        """Each signature's runner and the name of its input, by the shape of that input."""
        from ai_edge_litert.interpreter import Interpreter

        interpreter = Interpreter(model_content=self._content, num_threads=1)
        with _without_banner():
            interpreter.allocate_tensors()
        runners = {}
        for runner in map(interpreter.get_signature_runner, sorted(interpreter.get_signature_list())):
            ((name, details),) = runner.get_input_details().items()
            runners[tuple(details["shape"].tolist())] = runner, name
        return runners


_banner_hidden = threading.Event()


@contextlib.contextmanager
def _without_banner() -> Iterator[None]:
    """Hide the INFO line that LiteRT prints when a process prepares its first model. No setting turns it off."""
    with _loading, contextlib.ExitStack() as stack:
        if not _banner_hidden.is_set():
            with contextlib.suppress(OSError):  # the process may have no stderr
                stack.callback(os.close, saved := os.dup(2))
                stack.callback(os.dup2, saved, 2)
                os.dup2(stack.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield
        _banner_hidden.set()
