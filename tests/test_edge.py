"""What a small, locked-down device needs of dss."""

import json
import os
import subprocess
import sys

import pytest

import dss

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
    assert program.read_text().split('"""')[-1].strip() in (examples.parent / "docs/embedding.md").read_text()
    said = subprocess.check_output([sys.executable, program, examples / "periapical.png"], text=True)
    assert "symptomatic_irreversible_pulpitis" in said.split()
