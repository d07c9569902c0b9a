import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from dss.cli import main
from dss.knowledge.base import SHIPPED

ROOT = Path(__file__).parents[1]

os.environ["PYTHONSAFEPATH"] = "1"  # so that child processes run the installed dss too, and not the checkout's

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


@pytest.fixture(autouse=True)
def default_settings(monkeypatch):
    for name in ("DSS_RULES", "DSS_NOTATION", "DSS_MODELS"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def cli(capsys):
    """Run `dss` in this process: `cli("plugins")` has `.code`, `.out` and `.err`."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        captured = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code or 0, out=captured.out, err=captured.err)

    return run


@pytest.fixture
def edited_rules(tmp_path):
    """A copy of the shipped rules: `edited_rules("pulpal.yaml", old, new)` changes it and returns its folder."""
    folder = shutil.copytree(SHIPPED, tmp_path / "edited-rules")

    def edit(name=None, old="", new=""):
        if name:
            text = (folder / name).read_text(encoding="utf-8")
            assert old in text
            (folder / name).write_text(text.replace(old, new, 1), encoding="utf-8")
        return folder

    return edit
