"""`dss serve`."""


def serve() -> None:
    """Start the service."""
    raise NotImplementedError
