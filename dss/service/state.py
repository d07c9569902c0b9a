"""What the routes of one running service share."""

from dataclasses import dataclass, field

from starlette.requests import Request

from dss import Host
from dss.service.access import Access
from dss.service.lanes import Lane
from dss.service.live import LiveRules
from dss.service.shelf import Shelf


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


def service_of(request: Request) -> Service:
    return request.app.state.service
