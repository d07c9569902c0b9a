import csv
import json
import socket
import subprocess
import tracemalloc
from concurrent.futures import Future

import pytest

import dss
from dss.batch import cases, pools, run, run_batch

CRASHER = """
import os, dss

@dss.hookimpl
def dss_describe():
    return dss.PluginInfo("Prints, then crashes", "1", ("bitewing",), ("caries",))

@dss.hookimpl
def dss_recognize(scan):
    print("chatter", flush=True)
    os._exit(9)

@dss.hookimpl
def dss_analyze(scan):
    return dss.Reading([])
"""


def test_a_row_that_kills_its_worker_stops_no_other(table, start, examples, tmp_path, monkeypatch):
    (tmp_path / "crasher-1.dist-info").mkdir()
    table("Name: crasher\nVersion: 1\n", "crasher-1.dist-info/METADATA")
    table("[dss]\na-crasher = crasher\n", "crasher-1.dist-info/entry_points.txt")
    table(CRASHER, "crasher.py")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    images = [f"absent-{n}.png" for n in range(pools.FEW_CHUNKS + 2)]
    images[5] = examples / "periapical.png"
    path = table("id,image\n" + "".join(f"{n},{image}\n" for n, image in enumerate(images)))
    out, _ = start("dss", "batch", path, "--jobs", 2, stdout=subprocess.PIPE, text=True).communicate()
    rows = list(csv.DictReader(out.splitlines()))
    assert [row["id"] for row in rows] == [str(n) for n in range(len(images))]
    assert "crashed" in rows.pop(5)["error"]
    assert all("no such file" in row["error"] for row in rows)


def test_memory_does_not_grow_with_the_table(many, tmp_path, monkeypatch):
    def peak(count):
        path = many(count)
        tracemalloc.start()
        run_batch(path, tmp_path / "out.csv", jobs=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    monkeypatch.setattr(cases, "CHUNK_WORK", 20)
    dss.compile_now()
    run_batch(many(5), tmp_path / "out.csv")
    assert peak(1000) < 1.3 * peak(100)


@pytest.fixture
def cluster(start, wait_until, tmp_path):
    """The address of a scheduler on this machine, its process, and those of its two workers."""
    distributed = pytest.importorskip("distributed")
    card, quiet = tmp_path / "scheduler.json", {"stderr": subprocess.DEVNULL}
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", card]
    scheduler = start("distributed.cli.dask_scheduler", *local, "--port", 0, **quiet)
    workers = [start("distributed.cli.dask_worker", *local, "--no-nanny", "--nthreads", 1, **quiet) for _ in range(2)]
    wait_until(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=120)
    return address, scheduler, workers


def test_a_cluster_that_loses_a_worker_and_then_its_scheduler(cluster, many, tmp_path, monkeypatch):
    address, scheduler, workers = cluster
    path, in_order = many(3000), pools._in_order
    monkeypatch.setattr(cases, "CHUNK_WORK", 50)
    local = run_batch(path, tmp_path / "local.csv", jobs=1)

    def kill_midway(process):
        def watched(*arguments):
            for chunk, result in in_order(*arguments):
                if chunk.number == 10:
                    process.kill()
                yield chunk, result

        monkeypatch.setattr(pools, "_in_order", watched)

    with monkeypatch.context() as patch, pytest.raises(dss.InputError, match="another version"):
        patch.setattr(run, "installation", lambda plugins: "another")
        run_batch(path, tmp_path / "refused.csv", scheduler=address)

    kill_midway(workers[0])
    assert run_batch(path, tmp_path / "cluster.csv", scheduler=address) == local
    assert workers[0].wait() != 0
    assert (tmp_path / "cluster.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()

    kill_midway(scheduler)
    with pytest.raises(dss.InputError, match="lost"):
        run_batch(path, tmp_path / "stopped.csv", scheduler=address)
    assert run_batch(path, tmp_path / "stopped.csv", jobs=1).reused >= 500
    assert (tmp_path / "stopped.csv").read_bytes() == (tmp_path / "local.csv").read_bytes()


def test_work_that_a_lost_pool_never_ends_is_not_waited_for():
    pool = pools.Pool(lambda task: Future(), 1, KeyError, connected=lambda: False)
    with pytest.raises(ConnectionError):
        pool.wait(pool.submit(int))


def test_no_scheduler_at_the_address(batch, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(pools, "CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = batch("cold\nnormal\n", "--scheduler", f"tcp://127.0.0.1:{unused.getsockname()[1]}")
    assert (result.code, result.out) == (2, "")
    assert "no Dask scheduler answers" in result.err
