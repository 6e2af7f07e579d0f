from functools import partial

import numpy as np

from samesense.cli.reproduce import print_paper_tables
from samesense.papers.common.checkpoints import Checkpoints
from samesense.papers.common.data import gold_scores, normalised_pairs, training_sets
from samesense.papers.common.tables import PaperTable


def test_a_stage_is_reused_only_under_the_same_settings(tmp_path):
    for seed, computed, expected in ((1, 1, 1), (1, 2, 1), (2, 3, 3)):
        found = Checkpoints(tmp_path, {"seed": seed}).array("a/b", partial(np.array, computed))
        assert found == expected
    assert Checkpoints(tmp_path, {"seed": 1}).depending_on(trees=5).read("a/b") is None


def test_a_damaged_stage_is_redone(tmp_path):
    checkpoints = Checkpoints(tmp_path)
    checkpoints.array("stage", lambda: np.arange(9))
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-30])
    assert checkpoints.array("stage", lambda: np.arange(2)).tolist() == [0, 1]


def test_seeds_differ_by_stage_and_by_run(tmp_path):
    seeds = [Checkpoints(tmp_path, {"seed": s}).seed(stage) for s in (0, 0, 1) for stage in "ab"]
    assert seeds[:2] == seeds[2:4]
    assert len(set(seeds)) == 4


def test_training_sets_stop_before_the_test_year(public_data):
    sets = training_sets(before=2015)
    assert {labelled.name[:5] for labelled in sets} == {"sts12", "sts13", "sts14"}
    assert {"sts12/MSRpar", "sts12/MSRpar.train"} <= {labelled.name for labelled in sets}
    assert len(normalised_pairs(sets)) == len(gold_scores(sets))


def test_a_table_shows_published_figures_beside_ours(capsys):
    ours, published = {"news": [0.8, float("nan")]}, {"news": [0.75, None], "web": [0.5, 0.25]}
    table = PaperTable("Table 9", "set", ["x", "y"], ours, published, decimals=2)
    print_paper_tables([table])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[2:4] == ["news 0.80 (0.75) - (-)", "web - (0.50) - (0.25)"]
    assert table.to_dict()["rows"]["news"]["y"] == {"ours": None, "published": None}
