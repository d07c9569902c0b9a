import numpy as np
import pytest

import dss


@pytest.fixture(scope="module")
def block():
    return dss.load_rules()["pulpitis"]


def test_the_block_has_its_published_shape(block):
    assert block.inputs == (
        *("deep_cavity", "shallow_cavity", "continuous_pain", "pus_discharge", "swelling"),
        *("mastication_pain", "hot_sensitivity", "cold_sensitivity"),
    )
    assert block.outputs == ("reversible_pulpitis", "irreversible_pulpitis")
    assert [rule.id for rule in block.rules] == [str(n) for n in range(1, 666)]
    assert len({rule.condition for rule in block.rules if len(rule.condition.parts) == 8}) >= 648


@pytest.mark.parametrize(
    ("rule", "case", "reversible"),
    [
        (1, [0, 1, 0, 0, 0, 0, 0, 0], True),
        (72, [0.5, 0.5, 0, 0, 0, 1, 1, 1], True),
        (384, [0, 1, 0, 0.5, 1, 0, 0, 0], False),
        (663, [1, 0, 1, 1, 1, 0, 1, 0], False),
    ],
)
def test_the_printed_rules_give_the_papers_answers(block, rule, case, reversible):
    assert block.strengths(case)[rule - 1] == 1
    assert (block.evaluate(case) > 0.5).tolist() == [reversible, not reversible]


def cases(count):
    rng = np.random.default_rng(1)
    return np.concatenate([rng.random((count, 8)), rng.integers(0, 5, (count, 8)) / 4])


def test_no_input_falls_in_a_gap(block):
    assert block.strengths(cases(2000)).max(axis=1).min() > 0.499


@pytest.mark.parametrize("symptom", range(2, 8))
def test_no_worse_symptom_turns_irreversible_into_reversible(block, symptom):
    before = cases(30_000)
    after = before.copy()
    after[:, symptom] += (1 - after[:, symptom]) * np.random.default_rng(2).random(len(after))
    irreversible = block.evaluate(before)[:, 1] > 0.5 + 1e-7
    assert irreversible.any()
    assert (block.evaluate(after)[irreversible, 0] <= 0.5 + 1e-7).all()


@pytest.mark.parametrize("size", [0, 1, 2, 8, 300])
def test_a_batch_equals_single_calls(block, size):
    batch = cases(300)[:size]
    assert block.evaluate(batch).shape == (size, 2)
    np.testing.assert_allclose(block.evaluate(batch), np.reshape([block.evaluate(x) for x in batch], (size, 2)))
