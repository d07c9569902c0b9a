import contextlib
import os
import sqlite3
import subprocess

import psutil
import pytest

import dss
from dss.batch import cases, run_batch
from dss.batch.progress import Progress


@pytest.fixture
def stop(monkeypatch):
    """Run until two chunks, here of ten rows each, are saved."""
    monkeypatch.setattr(cases, "CHUNK_WORK", 10)
    monkeypatch.setattr(cases, "IMAGE_WORK", 10)
    save = Progress.save

    def save_two(self, chunk, result):
        if chunk.number == 2:
            raise KeyboardInterrupt
        save(self, chunk, result)

    def run(*arguments, **options):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Progress, "save", save_two)
            run_batch(*arguments, **options)

    return run


def resumed(path, output, **options):
    """The rows reused and those outdated, once the outcome is known to be that of a fresh run."""
    summary, fresh = run_batch(path, output, **options), run_batch(path, output.with_name("fresh.csv"), **options)
    assert output.read_bytes() == output.with_name("fresh.csv").read_bytes()
    assert (summary.rows, summary.bad, summary.scores) == (fresh.rows, fresh.bad, fresh.scores)
    return summary.reused, summary.outdated


def test_a_killed_run_resumes_with_nothing_lost_or_doubled(many, start, wait_until, tmp_path):
    path, output, journal = many(16_000), tmp_path / "out.csv", tmp_path / "out.csv.resume"
    output.write_text("line,tooth,urgency,pulpal,error\n")
    run = start("dss", "batch", path, "--output", output, "--jobs", 2, stderr=subprocess.DEVNULL)
    wait_until(lambda: journal.exists() and journal.stat().st_size > 200_000)
    main = psutil.Process(run.pid)
    if os.name == "nt" and len(main.children()) == 1:  # a virtual environment's python.exe only starts the real one
        (main,) = main.children()
    workers = main.children()
    assert len(workers) >= 2
    main.suspend()
    with pytest.raises(dss.InputError, match="another run"):
        run_batch(path, output)
    run.kill()
    run.wait()
    assert output.read_text() == "line,tooth,urgency,pulpal,error\n"
    reused, outdated = resumed(path, output, jobs=1)
    assert 0 < reused < 16_000
    assert not outdated
    assert not list(tmp_path.glob("*.resume*"))
    wait_until(lambda: not any(map(alive, workers)))


def alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_only_changed_rows_are_done_again(many, stop, tmp_path):
    stop(path := many(40), tmp_path / "out.csv")
    path.write_text(path.read_text().replace("\n3,warm", "\n3,normal"))
    assert resumed(path, tmp_path / "out.csv") == (10, 10)


def test_a_shortened_table_leaves_no_rows_over(many, stop, tmp_path):
    stop(many(40), tmp_path / "out.csv")
    assert resumed(many(10), tmp_path / "out.csv") == (10, 0)


def test_changed_rules_are_noticed(many, stop, edited_rules, tmp_path):
    stop(path := many(40), tmp_path / "out.csv", rules=edited_rules())
    rules = edited_rules("vocabulary.yaml", "[lingers, prolonged]", "[lingers, prolonged, warm]")
    assert resumed(path, tmp_path / "out.csv", rules=rules) == (0, 20)


def test_changed_options_are_noticed(many, stop, tmp_path):
    stop(path := many(40), tmp_path / "out.csv")
    assert resumed(path, tmp_path / "out.csv", keep=["cold"]) == (0, 20)


def test_a_changed_image_is_noticed(table, stop, tmp_path):
    stop(path := table("image\na.png\nb.png\nc.png\n"), tmp_path / "out.csv")
    table("not a picture", "b.png")
    assert resumed(path, tmp_path / "out.csv") == (1, 1)


def test_the_journal_is_private_and_a_newer_one_is_refused(many, stop, tmp_path):
    stop(path := many(40), tmp_path / "out.csv")
    journal = tmp_path / "out.csv.resume"
    assert os.name != "posix" or journal.stat().st_mode & 0o077 == 0
    with contextlib.closing(sqlite3.connect(journal)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(dss.InputError, match="format version 2"):
        run_batch(path, tmp_path / "out.csv")


def test_another_file_in_the_journals_place_is_left_alone(many, table, tmp_path):
    other = table("my notes", "out.csv.resume")
    with pytest.raises(dss.InputError, match="move it"):
        run_batch(many(1), tmp_path / "out.csv")
    assert other.read_text() == "my notes"
