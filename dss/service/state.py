"""What the routes of one running service share."""

import contextlib
from dataclasses import dataclass, field

from starlette.requests import Request

from dss import Host
from dss.host.running import image_threads
from dss.service.access import Access
from dss.service.analysis_cache import AnalysisCache
from dss.service.bodies import Model, read_form
from dss.service.bounded_executor import BoundedExecutor
from dss.service.live_rules import LiveRules
from dss.service.tray import Tray

SMALL_BYTES = 200_000


@dataclass(frozen=True)
class Service:
    rules: LiveRules
    host: Host
    access: Access
    upload_bytes: int
    tray: Tray
    analyses: AnalysisCache = field(default_factory=AnalysisCache)
    images: BoundedExecutor = field(default_factory=lambda: BoundedExecutor("images", 8, image_threads()))
    diagnosing: BoundedExecutor = field(default_factory=lambda: BoundedExecutor("visits", 64))
    drawing: BoundedExecutor = field(default_factory=lambda: BoundedExecutor("reports and pictures", 32))
    editing: BoundedExecutor = field(default_factory=lambda: BoundedExecutor("rule changes", 8))

    async def receive(self, request: Request, model: type[Model]) -> Model:
        """Read a form. A large one takes its slot among the images first, so that few are ever in memory."""
        small = int(request.headers.get("content-length", SMALL_BYTES)) < SMALL_BYTES
        with contextlib.nullcontext() if small else self.images.slot():
            return await read_form(request, model, self.upload_bytes)


def service_of(request: Request) -> Service:
    return request.app.state.service
