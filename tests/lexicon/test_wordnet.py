import doctest
import pickle

import pytest

from samesense.lexicon import wordnet
from samesense.lexicon.wordnet import (
    ADJECTIVE,
    NOUN,
    VERB,
    lowest_common_hypernyms,
    path_similarity,
    senses,
    synset,
    synsets,
)


def names(found):
    return [each.name for each in found]


def test_the_modules_example_holds():
    assert doctest.testmod(wordnet) == (0, 2)


def test_it_holds_all_of_wordnet_3():
    sizes = [len(wordnet.all_synsets(pos)) for pos in wordnet.PARTS_OF_SPEECH]
    assert sizes == [82115, 13767, 18156, 3621]


@pytest.mark.parametrize(
    ("word", "pos", "base"),
    [
        ("geese", NOUN, "goose"),
        ("Churches", None, "church"),
        ("went", VERB, "go"),
        ("hot dogs", NOUN, "hot_dog"),
        ("happier", ADJECTIVE, "happy"),
        ("", None, None),
        ("zzzzz", None, None),
        ("明天", None, None),
    ],
)
def test_morphy(word, pos, base):
    assert wordnet.morphy(word, pos) == base


def test_a_sense_has_its_count_and_offset():
    dog = senses("dog", NOUN)[0]
    assert (dog.count, dog.synset.offset) == (42, 2084071)
    assert dog.synset.lemma_names == ("dog", "domestic_dog", "Canis_familiaris")


def test_a_satellite_whose_head_has_a_position_marker_keeps_its_count():
    assert senses("above", ADJECTIVE)[0].count == 13


def test_relations():
    assert names(senses("good", ADJECTIVE)[0].antonyms) == ["bad"]
    assert names(senses("quickly")[0].pertainyms) == ["quick"]
    assert "teacher" in names(senses("teach", VERB)[0].derivations)
    assert names(synset("paris.n.01").instance_hypernyms) == ["national_capital.n.01"]
    assert "france.n.01" in names(synset("paris.n.01").holonyms)
    assert synset("dog.n.01").ancestors[synset("animal.n.01")] == 2
    assert "state" in synsets("Florida")[0].gloss_words
    monday, tuesday = synsets("Monday")[0], synsets("Tuesday")[0]
    assert names(lowest_common_hypernyms(monday, tuesday)) == ["weekday.n.01"]
    assert path_similarity(synset("dog.n.01"), synset("cat.n.01")) == 0.2


@pytest.mark.parametrize("name", ["dog.n.00", "dog.n.99", "zzzzz.n.01"])
def test_an_unknown_name_is_a_key_error(name):
    with pytest.raises(KeyError):
        synset(name)


def test_a_lemma_survives_pickling():
    lemma = senses("dog")[0]
    assert pickle.loads(pickle.dumps(lemma)) == lemma
