import csv
import io
import subprocess
import sys
import time

import pytest

CHARTS = ["lingering,severe,deep", "normal,none,none", "exaggerated,none,shallow", "warm,none,none", ",,"]


@pytest.fixture
def table(tmp_path):
    """`table(text)` saves a CSV file and returns its path."""

    def save(text, name="cases.csv"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.fixture
def batch(cli, table):
    """Run `dss batch` on a text. The result also has `.rows`, the CSV on stdout."""

    def run(text, *options):
        result = cli("batch", table(text), *options)
        result.rows = list(csv.DictReader(io.StringIO(result.out)))
        return result

    return run


@pytest.fixture
def many(table):
    """A table of `count` rows, of which every fifth is bad."""

    def save(count):
        rows = (f"{n},{CHARTS[n % 5]},reversible pulpitis\n" for n in range(count))
        return table("id,cold,spontaneous_pain,caries,expected\n" + "".join(rows))

    return save


@pytest.fixture
def start():
    """Start `python -m ...`; whatever still runs when the test ends is killed."""
    started = []

    def run(*arguments, **options):
        started.append(subprocess.Popen([sys.executable, "-m", *map(str, arguments)], **options))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    return wait
