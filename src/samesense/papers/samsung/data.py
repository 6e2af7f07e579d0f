"""What each model is trained and tested on: Table 2, the reference sets, the unlabelled text."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from samesense.errors import InputError
from samesense.evaluation.alignment import AlignedPair, edinburgh
from samesense.evaluation.sts import LabelledSet, sts_year
from samesense.papers.common.data import numbered_lines, training_sets
from samesense.resources.corpora import brown_sentences, reuters_sentences, web_text_sentences
from samesense.text.normalise import normalise
from samesense.text.sentences import sentence_spans

_MSRPAR = ("sts12/MSRpar.train", "sts12/MSRpar")
_DEFT = ("sts14/deft-news", "sts14/deft-forum")
# Table 2.
DOMAIN_TRAINING_SETS = {
    "answer-answer": ("sts15/answers-students", "sts15/belief"),
    "headlines": (
        *(*_MSRPAR, "sts12/SMTnews", "sts14/deft-news"),
        *("sts13/headlines", "sts14/headlines", "sts15/headlines", "sts14/images", "sts15/images"),
    ),
    "plagiarism": (*_MSRPAR, "sts15/answers-students"),
    "postediting": (*_DEFT, "sts12/SMTnews"),
    "question-question": (*_DEFT, "sts15/belief"),
}
# Section 3: this share of one set stands in for each domain when EN2 is chosen.
REFERENCE_SHARE = 0.3
REFERENCE_SETS = {
    "answer-answer": "sts15/answers-students",
    "headlines": "sts15/headlines",
    "plagiarism": "sts12/MSRpar",
    "postediting": "sts14/deft-news",
    "question-question": "sts14/deft-forum",
}

_CORPUS_SENTENCES = 12_000
_SENTENCE_WORDS = range(4, 41)


@dataclass(frozen=True)
class Data:
    before_2015: Sequence[LabelledSet]
    of_2015: Sequence[LabelledSet]
    of_2016: Sequence[LabelledSet]
    # Normalised sentences of a general corpus.
    corpus: Sequence[str]
    alignments: Sequence[AlignedPair]

    @classmethod
    def load(cls, corpus_file: Path | None, seed: int) -> Self:
        corpus = sample_corpus(corpus_file, seed)
        earlier, known = training_sets(before=2015), training_sets(before=2016)
        return cls(earlier, known[len(earlier) :], sts_year(2016), corpus, edinburgh("test"))


def sample_corpus(file: Path | None, seed: int) -> list[str]:
    """Sentences of the user's corpus, or else equally many of Brown, Reuters and web text."""
    random = np.random.default_rng(seed)
    if file:
        return _sample_file(file, random)
    sources = (brown_sentences(), reuters_sentences(), web_text_sentences())
    sample: list[str] = []
    for source in sources:
        usable = list(dict.fromkeys(s for s in source if len(s.split()) in _SENTENCE_WORDS))
        chosen = random.permutation(len(usable))[: _CORPUS_SENTENCES // len(sources)]
        sample += [normalise(usable[index]) for index in chosen]
    return [sentence for sentence in sample if sentence]


def _sample_file(file: Path, random: np.random.Generator) -> list[str]:
    """By reservoir sampling, since a corpus such as COCA runs to gigabytes."""
    sample: list[str] = []
    lines = (line for _, line in numbered_lines(file))
    sentences = (normalise(line[s:e]) for line in lines for s, e in sentence_spans(line))
    usable = (sentence for sentence in sentences if len(sentence.split()) in _SENTENCE_WORDS)
    for seen, sentence in enumerate(usable, 1):
        if len(sample) < _CORPUS_SENTENCES:
            sample.append(sentence)
        elif (place := random.integers(seen)) < _CORPUS_SENTENCES:
            sample[place] = sentence
    if not sample:
        raise InputError(f"The corpus {file} has no sentence of 4 to 40 words. Give plain English.")
    return sample
