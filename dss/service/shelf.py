"""The analyses that open pages are using. They are in memory only, few and short-lived; a page sends its file again."""

import asyncio
import secrets

from starlette.exceptions import HTTPException

from dss import Analysis

IDLE_SECONDS = 300.0
MOST_ANALYSES = 16
MOST_PIXELS = 150_000_000


class Shelf:
    """Call it from the event loop."""

    def __init__(self) -> None:
        self._held: dict[str, tuple[Analysis, asyncio.TimerHandle]] = {}

    def put(self, analysis: Analysis) -> str:
        """Hold an analysis under a name that cannot be guessed, dropping the longest unused to make room."""
        while self._held and (len(self._held) >= MOST_ANALYSES or self._pixels(analysis) > MOST_PIXELS):
            self.drop(next(iter(self._held)))
        self._hold(name := secrets.token_urlsafe(), analysis)
        return name

    def get(self, name: str) -> Analysis:
        if name not in self._held:
            raise HTTPException(404, "this image is no longer held; send it again")
        analysis, _ = self._held[name]
        self.drop(name)
        self._hold(name, analysis)
        return analysis

    def drop(self, name: str) -> None:
        if name in self._held:
            self._held.pop(name)[1].cancel()

    def _hold(self, name: str, analysis: Analysis) -> None:
        self._held[name] = analysis, asyncio.get_running_loop().call_later(IDLE_SECONDS, self.drop, name)

    def _pixels(self, added: Analysis) -> int:
        return added.scan.pixels.size + sum(analysis.scan.pixels.size for analysis, _ in self._held.values())
