"""`dss batch`."""


def batch() -> None:
    """Diagnose many cases."""
    raise NotImplementedError
