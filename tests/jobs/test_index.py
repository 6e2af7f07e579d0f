import json
import multiprocessing
import pickle
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import samesense
from samesense import Index, InputError, ModelError, SamesenseWarning
from samesense.jobs.candidates import Prefilter

FAQ = {"reset": "How do I reset my password?", 7: "The fee is 20 dollars.", "7": "Cancel my PO."}
ASKED = "How can I reset my password?"
FIRST_RELEASE = Path(__file__).parents[1] / "fixtures" / "version-1" / "faq.index"


@pytest.fixture
def index():
    made = Index(aliases={"PO": "purchase order"})
    made.add(FAQ.values(), list(FAQ))
    return made


@pytest.fixture
def file(index, tmp_path):
    index.save(tmp_path / "faq.index")
    return tmp_path / "faq.index"


def assert_serves_the_faq(index):
    assert len(index) == 3
    assert index.lookup(ASKED).id == "reset"
    assert index.lookup("The fee is $20.").id == 7
    assert index.lookup("Cancel my purchase order.").id == "7"
    assert index.lookup("The fee is 30 dollars.") is None


def rewrite(file, **changes):
    with zipfile.ZipFile(file) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    first = next(iter(members))
    members[first] = json.dumps(json.loads(members[first]) | changes)
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def test_lookup_gives_only_what_is_the_same(index):
    assert_serves_the_faq(index)
    assert index.lookup(FAQ[7]).to_dict() == {
        **{"id": 7, "text": FAQ[7], "score": 5.0},
        **{"verdict": "same", "reason": "exact copy"},
    }
    assert Index().lookup(ASKED) is None
    with pytest.warns(SamesenseWarning, match="blank"):
        assert index.lookup(" ") is None


def test_search_gives_the_nearest_whatever_their_verdicts(index):
    best, second = index.search("The fee is 30 dollars.", top=2)
    assert (best.id, best.verdict) == (7, "conflict")
    assert best.score > second.score
    assert len(index.search(ASKED, 10)) == 3
    assert Index().search(ASKED) == []


def test_ids_are_replaced_removed_and_made_up(index):
    index.add(["Where is my parcel?", FAQ[7]], ["reset", np.int64(40)])
    assert index.lookup(ASKED) is None
    assert index.remove({7, "never added"}) == 1
    assert (7 in index, "7" in index, index.lookup(FAQ[7]).id) == (False, True, 40)
    assert index.add([ASKED]) == [41]
    with pytest.warns(SamesenseWarning, match="blank"):
        assert index.add([None]) == [42]
    assert index.remove([42]) == 1


def test_removed_entries_hide_nothing():
    index = Index(model="fast")
    ids = index.add([f"Close the door{'!' * count}" for count in range(60)])
    for gone in ids[:-1]:
        index.remove([gone])
    assert [hit.id for hit in index.search("Close the door.")] == ids[-1:]


def test_threads_may_change_it_while_others_query():
    index = Index(model="fast")
    index.add([FAQ[7]], ["stays"])

    def work(thread):
        for number in range(100 * thread, 100 * thread + 15):
            index.add([f"Order {number} has shipped."], [number])
            assert index.lookup(f"Order {number} has shipped!").id == number
            assert index.lookup("The fee is $20.").id == "stays"
            index.remove([number])
            assert index.lookup(f"Order {number} has shipped!") is None

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(1, 5)))
    assert len(index) == 1


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_works_after_a_fork(index):
    child = multiprocessing.get_context("fork").Process(target=assert_serves_the_faq, args=[index])
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0
    assert_serves_the_faq(index)


def test_it_is_saved_with_its_options_and_not_sketched_again(index, file, monkeypatch):
    index.save(file)
    assert [path.name for path in file.parent.iterdir()] == [file.name]
    sketched, sketches = [], Prefilter.sketches
    monkeypatch.setattr(Prefilter, "sketches", lambda s, r: sketched.extend(r) or sketches(s, r))
    loaded = Index.load(file)
    assert len(sketched) < len(FAQ)
    assert_serves_the_faq(loaded)
    assert_serves_the_faq(pickle.loads(pickle.dumps(index)))


def test_a_changed_index_and_an_empty_one_are_saved_whole(index, file):
    index.add([FAQ["reset"]], ["again"])
    index.remove(["reset"])
    index.save(file)
    assert Index.load(file).search(ASKED) == index.search(ASKED)
    Index().save(file)
    assert len(Index.load(file)) == 0


def test_it_rebuilds_itself_under_another_fingerprint(file):
    rewrite(file, fingerprint="older", texts=[*reversed(FAQ.values())], ids=[*reversed(FAQ)])
    assert_serves_the_faq(Index.load(file))


def test_the_first_release_s_format_opens():
    assert_serves_the_faq(Index.load(FIRST_RELEASE))


def test_a_file_never_chooses_a_folder_to_load(file, tmp_path):
    samesense.load("fast").save(tmp_path / "mine")
    rewrite(file, model=str(tmp_path / "mine"))
    with pytest.raises(InputError, match="model="):
        Index.load(file)
    assert Index.load(file, model=tmp_path / "mine").lookup(FAQ[7]).id == 7


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": 2}, "Upgrade"),
        ({"format_version": "1"}, "damaged"),
        ({"ids": [1, 1, 2]}, "damaged"),
        ({"texts": [None] * 3}, "damaged"),
        ({"aliases": [[]]}, "damaged"),
    ],
)
def test_a_later_or_wrong_file_is_refused(file, changes, message):
    rewrite(file, **changes)
    with pytest.raises(ModelError, match=message):
        Index.load(file)


def test_any_damage_gives_our_own_error_or_the_same_index(file):
    whole, rng = file.read_bytes(), np.random.default_rng(0)
    for place in [0, 10, 45, *rng.integers(len(whole), size=37)]:
        flipped = whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]
        for content in (whole[:place], flipped):
            file.write_bytes(content)
            try:
                assert Index.load(file).lookup(FAQ[7]).id == 7
            except ModelError as error:
                assert file.name in str(error)


def test_saving_harms_no_other_file(index, file, monkeypatch):
    other = file.with_name("notes.txt")
    other.write_text("mine")
    with pytest.raises(InputError, match="isn't an index"):
        index.save(other)

    def fail(*_):
        raise OSError(28, "No space left on device")

    before = file.read_bytes()
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(InputError, match="No space"):
        Index().save(file)
    assert (other.read_text(), file.read_bytes()) == ("mine", before)


@pytest.mark.parametrize(
    ("texts", "ids", "message"),
    [
        (ASKED, None, "list or a column"),
        ([ASKED], "a", "list or a column"),
        ([ASKED], [1, 2], "2 ids for 1 texts"),
        ([ASKED, ASKED], [1, 1], "twice"),
        ([ASKED], [1.5], "str or an int"),
    ],
)
def test_bad_additions_change_nothing(index, texts, ids, message):
    with pytest.raises(InputError, match=message):
        index.add(texts, ids)
    assert len(index) == 3
