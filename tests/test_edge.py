"""What a small, locked-down device needs of dss."""

import csv
import json
import os
import pickle
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from typing import get_args

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import dss
from dss.reports import Format

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
EDGE = PROJECT["dependency-groups"]["edge"]
INSTALL = "which is not installed; in the dss folder, run: pip install "

# File modes do not bind root, so writing and the network are refused from inside the interpreter.
LOCKED_DOWN = """
import errno, json, os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        os._exit(3)
    writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(arguments[0], int)
    if (writes and arguments[0] != os.devnull) or event in ("os.mkdir", "os.rename", "os.remove"):
        raise OSError(errno.EROFS, "Read-only file system")

sys.addaudithook(refuse)
if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

import dss
from dss.batch import run_batch
from dss.reports import render

symptoms, image, cases = sys.argv[1:]
diagnosis = dss.diagnose(symptoms, image)
rendered = [render(diagnosis, format) for format in ("text", "html", "fhir")]
print(json.dumps([diagnosis.to_dict(), *rendered]), flush=True)
dss.compile_now()
run_batch(cases)
"""


def test_it_works_read_only_with_no_home_no_network_and_one_core(cli, examples, tmp_path):
    files = [examples / name for name in ("symptoms.yaml", "periapical.png", "cases.csv")]
    env = {"HOME": str(tmp_path / "absent"), "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")}
    done = subprocess.run([sys.executable, "-c", LOCKED_DOWN, *files], env=env, cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    first, _, table = done.stdout.decode().partition("\n")
    report, *rendered = json.loads(first)
    assert report == dss.diagnose(*files[:2]).to_dict()
    assert report["findings"]
    assert all("irreversible pulpitis" in text.lower() for text in rendered)
    assert table == cli("batch", files[2]).out


@pytest.mark.parametrize("job", ["import dss", "import dss.cli; dss.diagnose(sys.argv[1])"])
def test_neither_numba_nor_the_web_stack_is_loaded(job, examples):
    script = f"import sys; {job}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, examples / "symptoms.yaml"], text=True).split()
    heavy = {"numba", "llvmlite", "fastapi", "starlette", "uvicorn", "jinja2", "distributed", "matplotlib", "scipy"}
    assert not heavy & set(loaded)


def test_the_embedding_page_shows_a_program_that_runs(examples):
    program = examples / "embed.py"
    assert program.read_text("utf-8").split('"""')[-1].strip() in (examples.parent / "docs/embedding.md").read_text(
        "utf-8"
    )
    said = subprocess.check_output([sys.executable, program, examples / "periapical.png"], text=True)
    assert "symptomatic_irreversible_pulpitis" in said.split()


# Saved as sitecustomize.py, so that child processes lack the packages too.
HIDE = """
import importlib.metadata as metadata, sys

sys.modules.update(dict.fromkeys({modules}))
installed = metadata.Distribution.from_name

def from_name(name):
    if name in {packages}:
        raise metadata.PackageNotFoundError(name)
    return installed(name)

metadata.Distribution.from_name = staticmethod(from_name)
"""


def with_dependencies(requirements):
    names = set()
    for requirement in map(Requirement, requirements):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            names |= {
                canonicalize_name(requirement.name),
                *with_dependencies(metadata.requires(requirement.name) or ()),
            }
    return names


@pytest.fixture(scope="module")
def edge(tmp_path_factory):
    """Run Python with only the packages of the edge group: `edge("-m", "dss", "plugins")`."""
    kept = with_dependencies(EDGE) | {"dss", "setuptools"}
    owners = {module: set(map(canonicalize_name, each)) for module, each in metadata.packages_distributions().items()}
    hidden = [module for module in owners if not owners[module] & kept and module not in sys.stdlib_module_names]
    folder = tmp_path_factory.mktemp("edge")
    script = HIDE.format(modules=hidden, packages=set().union(*owners.values()) - kept)
    (folder / "sitecustomize.py").write_text(script, encoding="utf-8")
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))

    def run(*arguments):
        env = os.environ | {"PYTHONPATH": path, "PYTHONIOENCODING": "utf-8"}
        return subprocess.run([sys.executable, *arguments], env=env, cwd=folder, capture_output=True, encoding="utf-8")

    return run


def test_the_edge_group_is_a_part_of_the_full_install_without_numba():
    assert set(EDGE) < set(PROJECT["project"]["dependencies"])
    assert "numba" not in with_dependencies(EDGE)


def test_an_edge_install_diagnoses_from_a_picture_in_every_format(edge, examples):
    script = """
import json, sys, typing, dss
diagnosis = dss.diagnose(*sys.argv[1:])
print(json.dumps({each: dss.reports.render(diagnosis, each) for each in typing.get_args(dss.reports.Format)}))
"""
    files = examples / "symptoms.yaml", examples / "periapical.png"
    done = edge("-c", script, *files)
    assert (done.returncode, done.stderr) == (0, "")
    rendered, full = json.loads(done.stdout), dss.diagnose(*files)
    assert set(rendered) == set(get_args(Format))
    assert all("data:image/" in rendered[each] for each in ("html", "patient"))
    assert "not read" not in rendered["text"]
    report, expected = json.loads(rendered["json"]), full.to_dict()
    assert [(each["kind"], each["probability"]) for each in report["findings"]] == [
        (each["kind"], each["probability"]) for each in expected["findings"]
    ]
    assert report["findings"]
    assert all(report[key] == expected[key] for key in ("pulpal", "apical", "urgency"))


def test_without_numba_the_engine_stays_on_numpy(edge, cli, examples):
    script = """
import sys, dss, dss.batch
diagnoser = dss.Diagnoser()
assert len({diagnoser.diagnose(sys.argv[1]).pulpal for _ in range(40)}) == 1
dss.compile_now()
dss.batch.run_batch(sys.argv[2])
"""
    done = edge("-c", script, examples / "symptoms.yaml", examples / "cases.csv")
    assert done.returncode == 0, done.stderr
    small, full = (
        [row | {"abstentions": ""} for row in csv.DictReader(table.splitlines())]
        for table in (done.stdout, cli("batch", examples / "cases.csv").out)
    )
    assert full and small == full


@pytest.mark.parametrize("command", ["plugins", "rules check", "rules test"])
def test_an_edge_install_has_these_commands(edge, cli, command):
    done = edge("-m", "dss", *command.split())
    assert (done.returncode, done.stdout) == (0, cli(*command.split()).out)


@pytest.mark.parametrize(
    ("command", "target"),
    [
        (["analyze", "film.dcm"], "."),
        (["analyze", ROOT / "examples/molar.nii.gz"], "."),
        (["serve"], "."),
        (["batch", "cases.xlsx"], "."),
        (["batch", ROOT / "examples/cases.csv", "--scheduler", "none://"], '".[cluster]"'),
        (["rules", "export", "pulpitis", "-o", "rules.xlsx"], "."),
        (["rules", "surface", "pulpitis", "-o", "surface.png"], "."),
        (["train", "caries-cnn", "."], ""),
    ],
    ids=lambda value: " ".join(Path(word).name for word in value) if isinstance(value, list) else "",
)
def test_a_command_says_what_to_install_for_a_missing_part(edge, tmp_path, command, target):
    (tmp_path / "film.dcm").write_bytes(bytes(128) + b"DICM" + bytes(128))
    (tmp_path / "cases.xlsx").write_bytes(b"PK\x03\x04")
    done = edge("-m", "dss", *(tmp_path / word if (tmp_path / word).is_file() else word for word in command))
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert INSTALL + target in line


@pytest.mark.parametrize(
    "statement", ["import dss.service", "import dss.workbench.plots", "dss.read_scan(sys.argv[1])"]
)
def test_the_library_says_what_to_install_for_a_missing_part(edge, examples, statement):
    script = f"import sys, dss\ntry: {statement}\nexcept dss.InputError as error: print(error)"
    assert edge("-c", script, examples / "molar.nii.gz").stdout.endswith(f"{INSTALL}.\n")


def test_a_plugin_that_lacks_a_package_says_so_and_does_not_blame_the_image(edge, examples, tmp_path):
    scan = dss.read_scan(examples / "molar.nii.gz")
    (tmp_path / "scan").write_bytes(pickle.dumps(scan))
    script = """
import pathlib, pickle, sys, dss
analysis = dss.Host().analyze(pickle.loads(pathlib.Path(sys.argv[1]).read_bytes()))
for name, reason in analysis.abstentions.items():
    print(name, reason)
"""
    lines = edge("-c", script, tmp_path / "scan").stdout.splitlines()
    assert any("fracture-pnn" in line for line in lines)
    assert [line for line in lines if INSTALL not in line] == []
