"""Whole diagnoses from symptoms, with next tests and reasons, beside one C++ fuzzylite case of the 665 rules alone."""

import numpy as np

import dss
from benchmarks.charts import charts
from benchmarks.fuzzylite import cpp_seconds
from benchmarks.measure import Row, seconds


def run() -> list[Row]:
    diagnoser, ordinary = dss.Diagnoser(), charts(100)
    peer = cpp_seconds(diagnoser.base["pulpitis"].system, np.random.default_rng(0).random((50, 8)))
    dss.compile_now()
    for chart in ordinary:
        whole, brief = diagnoser.diagnose(chart), diagnoser.answers(chart)
        assert (whole.urgency, whole.pulpal, whole.apical) == (brief["urgency"], brief["pulpal"], brief["apical"])

    def mean(method, some):
        return seconds(lambda: [method(chart) for chart in some], 3) / len(some)

    one = "one C++ fuzzylite case"
    return [
        Row("Whole diagnosis, ordinary chart", mean(diagnoser.diagnose, ordinary), one, peer, 1),
        Row("Whole diagnosis, empty chart", mean(diagnoser.diagnose, [{}] * 5), "ten such cases", 10 * peer, 1),
        Row("Answers without reasons, ordinary chart", mean(diagnoser.answers, ordinary), one, peer),
    ]
