"""NLTK's reader, on the files that were compiled, is the oracle."""

import os
import random
import runpy
import shutil
from pathlib import Path

import nltk
import pytest
from nltk.corpus.reader import WordNetCorpusReader

from samesense.lexicon import wordnet
from samesense.lexicon.wordnet import lowest_common_hypernyms, path_similarity

SCRIPT = Path(__file__).parents[2] / "scripts" / "compile_wordnet.py"
FOLDER = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
RELATIONS = [
    *("hypernyms", "instance_hypernyms", "hyponyms", "instance_hyponyms", "similar_tos"),
    "verb_groups",
]

pytestmark = pytest.mark.skipif(
    not (FOLDER / "data.noun").is_file(),
    reason="test_wordnet_against_nltk needs WordNet 3.0: install wordnet-base or set WNSEARCHDIR",
)


class EnglishReader(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        """Only other languages need this, and it would load a second WordNet."""


@pytest.fixture(scope="module")
def oracle(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wordnet")
    for path in FOLDER.glob("*.*"):
        shutil.copyfile(path, folder / path.name)
    lexnames = runpy.run_path(str(SCRIPT))["LEXNAMES"]
    (folder / "lexnames").write_text("".join(f"{i} {n} 0\n" for i, n in enumerate(lexnames)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nltk.data, "path", [str(folder)])
        with pytest.warns(UserWarning, match="multilingual"):
            reader = EnglishReader(str(folder), None)
        yield reader


@pytest.fixture(scope="module")
def sample(oracle):
    rng = random.Random(0)
    ours = [s for pos in "nvar" for s in rng.sample(wordnet.all_synsets(pos), 250)]
    return [(s, oracle.synset_from_pos_and_offset(s.pos, s.offset)) for s in ours]


def address(synset):
    if isinstance(synset, wordnet.Synset):
        return synset.pos, synset.offset
    return synset.pos().replace("s", "a"), synset.offset()


def addresses(synsets):
    return set(map(address, synsets))


def test_synsets_and_their_relations(sample):
    for ours, theirs in sample:
        assert ours.name == theirs.name()
        assert wordnet.synset(ours.name) == ours
        assert list(ours.lemma_names) == theirs.lemma_names()
        assert ours.max_depth == theirs.max_depth()
        assert ours.gloss_words
        assert all(word in theirs.definition().lower() for word in ours.gloss_words)
        for relation in RELATIONS:
            assert addresses(getattr(ours, relation)) == addresses(getattr(theirs, relation)())
        wholes = theirs.member_holonyms() + theirs.part_holonyms() + theirs.substance_holonyms()
        assert addresses(ours.holonyms) == addresses(wholes)


def test_lemmas_and_their_relations(sample):
    for synset, other in sample:
        for ours, theirs in zip(synset.lemmas, other.lemmas(), strict=True):
            # NLTK misses the count of a satellite whose head carries a position marker.
            assert ours.count == theirs.count() or (synset.is_satellite and not theirs.count())
            for mine, expected in [
                (ours.antonyms, theirs.antonyms()),
                (ours.derivations, theirs.derivationally_related_forms()),
                (ours.pertainyms, theirs.pertainyms()),
            ]:
                assert {(address(lemma.synset), lemma.name) for lemma in mine} == {
                    (address(lemma.synset()), lemma.name()) for lemma in expected
                }


def test_look_ups_of_inflected_words(oracle, sample):
    words = {word for ours, _ in sample[::3] for word in (*ours.gloss_words, *ours.lemma_names)}
    for word in words:
        assert wordnet.morphy(word) == oracle.morphy(word.lower())
        expected = dict.fromkeys(map(address, oracle.synsets(word)))
        assert list(map(address, wordnet.synsets(word))) == list(expected)


def test_paths(sample):
    for (a, their_a), (b, their_b) in zip(sample, sample[20:], strict=False):
        assert path_similarity(a, b) == (their_a.path_similarity(their_b, simulate_root=False) or 0)
        lowest = their_a.lowest_common_hypernyms(their_b)
        assert [s.name for s in lowest_common_hypernyms(a, b)] == [s.name() for s in lowest]
