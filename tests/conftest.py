import os
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data and reference tables, which is no part of the project."""
    folder = Path(os.environ.get("DSS_SHARED", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip("needs the shared data: set DSS_SHARED")
    return folder


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"
