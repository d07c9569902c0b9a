"""What the routes of one running service share."""

import contextlib
from dataclasses import dataclass, field

from starlette.requests import Request

from dss import Host
from dss.service.access import Access
from dss.service.bodies import Model, read_form
from dss.service.lanes import Lane
from dss.service.live import LiveRules
from dss.service.shelf import Shelf

SMALL_BYTES = 200_000


@dataclass(frozen=True)
class Service:
    rules: LiveRules
    host: Host
    access: Access
    upload_bytes: int
    shelf: Shelf = field(default_factory=Shelf)
    images: Lane = field(default_factory=lambda: Lane("images", 8))
    drawing: Lane = field(default_factory=lambda: Lane("reports and pictures", 32))
    editing: Lane = field(default_factory=lambda: Lane("rule changes", 8))

    async def receive(self, request: Request, model: type[Model]) -> Model:
        """Read a form. A large one takes its place among the images first, so that few are ever in memory."""
        small = int(request.headers.get("content-length", SMALL_BYTES)) < SMALL_BYTES
        with contextlib.nullcontext() if small else self.images.place():
            return await read_form(request, model, self.upload_bytes)


def service_of(request: Request) -> Service:
    return request.app.state.service
