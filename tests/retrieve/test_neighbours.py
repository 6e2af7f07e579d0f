import numpy as np
import pytest

from samesense.retrieve import neighbours
from samesense.retrieve.neighbours import NOTHING, Neighbours, encoded


def unit(vectors):
    return encoded(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def filled(codes):
    made = Neighbours()
    for start in range(0, len(codes), 1024):
        made.add(codes[start : start + 1024])
    return made


@pytest.fixture(params=["exact", "indexed"], autouse=True)
def either_way(request, monkeypatch):
    if request.param == "indexed":
        monkeypatch.setattr(neighbours, "EXACT_ROWS", 1000)


@pytest.fixture
def vectors():
    return np.random.default_rng(0).normal(size=(4500, 64))


def test_a_near_vector_is_found_the_same_way_each_time(vectors):
    queries = unit(vectors[::50] + np.random.default_rng(1).normal(size=(90, 64)) / 2)
    slots, cosines = filled(unit(vectors)).nearest(queries, 5)
    assert slots[:, 0].tolist() == list(range(0, 4500, 50))
    assert cosines[:, 0].mean() == pytest.approx(0.894, abs=0.02)
    assert (np.diff(cosines) <= 0).all()
    assert np.array_equal(slots, filled(unit(vectors)).nearest(queries, 5)[0])


def test_a_query_can_be_kept_to_earlier_slots(vectors):
    codes, before = unit(vectors), np.arange(4400, 4500)
    slots, _ = filled(codes).nearest(codes[before], 8, before)
    assert (slots < before[:, None]).all()


def test_removed_vectors_hide_no_others(vectors):
    vectors[:200] = vectors[0]
    vectors[200] = vectors[0] + vectors[200] / 2
    made = filled(unit(vectors))
    for slot in range(200):
        made.remove(slot)
    slots, cosines = made.nearest(unit(vectors[:1]), 4)
    assert slots[0, 0] == 200
    assert (cosines > NOTHING).all()


def test_a_search_that_reads_only_the_nearest_lists_finds_a_near_vector(vectors, monkeypatch):
    monkeypatch.setattr(neighbours, "_SCANNED_ROWS", 2000)
    queries = unit(vectors[::50] + np.random.default_rng(1).normal(size=(90, 64)) / 4)
    slots, _ = filled(unit(vectors)).nearest(queries, 5)
    assert np.mean(slots[:, 0] == np.arange(0, 4500, 50)) > 0.95
