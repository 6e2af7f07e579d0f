import math
import os
import pickle
import threading

import pytest

import samesense
from samesense.compare.comparer import Comparer
from samesense.models import compute
from samesense.models.compute import Compute, allowed_cores, cgroup_quota

V1 = "sys/fs/cgroup/cpu/cpu.cfs_"


@pytest.mark.parametrize(
    ("groups", "files", "cores"),
    [
        ("0::/\n", {"sys/fs/cgroup/cpu.max": "150000 100000\n"}, 1.5),
        ("0::/\n", {"sys/fs/cgroup/cpu.max": "max 100000\n"}, math.inf),
        (
            "0::/pod/job\n",
            {"sys/fs/cgroup/pod/cpu.max": "2000 1000", "sys/fs/cgroup/pod/job/cpu.max": "800 100"},
            2,
        ),
        ("2:cpu,cpuacct:/docker/1f\n", {f"{V1}quota_us": "300", f"{V1}period_us": "100"}, 3),
        ("2:cpu:/\n", {f"{V1}quota_us": "-1", f"{V1}period_us": "100"}, math.inf),
        ("", {}, math.inf),
    ],
)
def test_the_quota_is_the_tightest_above_the_process(tmp_path, groups, files, cores):
    for name, text in {"proc/self/cgroup": groups, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert cgroup_quota(tmp_path) == cores


@pytest.mark.parametrize(("quota", "cores"), [(0.2, 1), (2.5, 3), (64, 8), (math.inf, 8)])
def test_cores_follow_affinity_and_quota(monkeypatch, quota, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(8)), raising=False)
    monkeypatch.setattr(compute, "cgroup_quota", lambda: quota)
    assert allowed_cores() == Compute().thread_count() == cores


def test_work_is_spread_over_as_many_threads_as_asked():
    assert set(Compute(1).map(lambda _: threading.get_ident(), range(9))) == {threading.get_ident()}
    together = threading.Barrier(3, timeout=60)
    done = Compute(3).map(lambda n: (together.wait(), n, threading.get_ident())[1:], range(9))
    assert [number for number, _ in done] == list(range(9))
    assert len({thread for _, thread in done}) == 3


def test_the_setting_survives_pickling_and_moves_no_score():
    pairs = [("A dog barks.", f"{count} dogs are barking.") for count in range(2, 6)]
    model = pickle.loads(pickle.dumps(samesense.load(threads=3)))
    assert model.compute == Compute(3)
    assert list(model.score_pairs(pairs)) == list(samesense.load(threads=1).score_pairs(pairs))


def test_the_rules_run_in_several_threads_and_give_what_one_gives(monkeypatch):
    pairs = [
        ("The lease ends on 3 June.", "The lease expires on June 3rd."),
        ("The test wasn't easy.", "The test was hard."),
        ("A dog barks.", "A dog barks."),
        ("We left. It rained all day.", "It rained all day, so we left."),
        ("", "A blank."),
        ("The lease expires on June 3rd.", "The lease ends on 3 June."),
    ]
    expected = list(samesense.load(threads=1).explain_pairs(pairs))
    threads, outcome, together = set(), Comparer.outcome, threading.Barrier(2, timeout=60)

    def watched(comparer, *pair):
        if threading.current_thread() not in (threading.main_thread(), *threads):
            threads.add(threading.current_thread())
            together.wait()
        return outcome(comparer, *pair)

    monkeypatch.setattr(Comparer, "outcome", watched)
    assert list(samesense.load(threads=2).explain_pairs(pairs)) == expected
    assert len(threads) == 2


@pytest.mark.parametrize(
    "setting", [{"threads": 0}, {"threads": -1}, {"threads": "2"}, {"threads": True}, {"device": 0}]
)
def test_bad_settings_are_refused(setting):
    with pytest.raises(samesense.InputError, match=next(iter(setting))):
        samesense.load(**setting)


def test_a_model_without_a_gpu_path_says_so(run):
    outcome = run("compare", "a cat", "a dog", "--model", "fast", "--device", "cuda")
    assert outcome.status == 2
    assert "runs only on the CPU" in outcome.err
