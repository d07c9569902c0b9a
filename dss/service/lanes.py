"""Slow work runs beside the event loop, in lanes that refuse at once when they are full."""

import asyncio
import contextlib
import functools
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

T = TypeVar("T")


class Lane:
    """One thread, and `places` for the requests that are using it or waiting to. Call it from the event loop."""

    def __init__(self, work: str, places: int) -> None:
        self._work, self._free = work, places
        self._thread = ThreadPoolExecutor(1, f"dss {work}")

    @contextlib.contextmanager
    def place(self) -> Iterator[None]:
        if not self._free:
            raise HTTPException(503, f"the service is busy with other {self._work}; try again", {"Retry-After": "2"})
        self._free -= 1
        try:
            yield
        finally:
            self._free += 1

    async def run(self, job: Callable[..., T], *arguments: Any, **options: Any) -> T:
        with self.place():
            call = functools.partial(job, *arguments, **options)
            return await asyncio.get_running_loop().run_in_executor(self._thread, call)
