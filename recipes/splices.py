"""Claims cut from running text, as a summariser cuts them, with labels known by construction."""

import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, permutations
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token

from recipes.sources import records, simplifications
from samesense.resources.datasets import data_file
from samesense.resources.spacy_models import SPACY_SMALL

# News sentences stand in their articles' order, so this many in a row are mostly on one subject.
_NEWS_SENTENCES, _ENCYCLOPEDIA_SENTENCES = 8, 3
_CLAIM_WORDS, _LONGEST_SENTENCE = range(6, 33), 260
_SUBJECTS = ("nsubj", "nsubjpass")
_CLAUSES = ("ROOT", "ccomp", "advcl", "conj", "relcl")
# What stands before a verb but isn't part of what is said of its subject.
_OPENERS = ("mark", "cc", "advcl", "prep", "npadvmod", "ccomp", "intj", "punct", *_SUBJECTS)
# With any of these, a part of a sentence may say more than the whole.
_LIMITING = frozenset("not n't no never only few if unless until without first last most".split())
_SAYING = frozenset("say tell add explain report announce reveal confirm find show note".split())
_NAMED = ("PERSON", "ORG", "GPE", "DATE", "CARDINAL", "MONEY", "PERCENT", "NORP")


class Splice(NamedTuple):
    claim: str
    sentences: Sequence[str]
    #: "supported", "contradicted", or "either" where it may be contradicted or just unsupported.
    label: str


def news_splices() -> Iterator[Splice]:
    """With editors' simpler wordings too, as claims that are supported."""
    pairs = [lines for lines in simplifications("ADV-ELE") if len(lines) == 2]
    chooser = random.Random(0)
    for start in range(0, len(pairs), 3 * _NEWS_SENTENCES):
        texts, simpler = zip(*pairs[start : start + _NEWS_SENTENCES], strict=True)
        yield from _splices(texts, chooser)
        yield Splice(chooser.choice(simpler), texts, "supported")


def encyclopedia_splices() -> Iterator[Splice]:
    """Each from a few sentences of one Wikipedia page."""
    chooser, seen = random.Random(0), set[str]()
    for row in records(data_file("fool-me-twice/dev.jsonl")):
        evidence: Any = row["retrieved_evidence"]
        fresh = [e["text"] for e in evidence if e["text"] not in seen]
        texts = [text for text in fresh if len(text) <= _LONGEST_SENTENCE][:_ENCYCLOPEDIA_SENTENCES]
        seen.update(texts)
        made = [*_splices(texts, chooser)]
        # One of either side, so that the premise tells nothing.
        sides = [[s for s in made if (s.label == "supported") == good] for good in (True, False)]
        yield from map(chooser.choice, sides if all(sides) else [])


@cache
def _parser() -> Language:
    return spacy.load(SPACY_SMALL.path(), exclude=["senter"])


def _splices(texts: Sequence[str], chooser: random.Random) -> Iterator[Splice]:
    """A claim of each kind that these sentences allow."""
    docs = [*_parser().pipe(texts)]
    plain = [doc for doc in docs if _LIMITING.isdisjoint(token.lower_ for token in doc)]
    for made, label in (
        (_shortened(plain, chooser), "supported"),
        (_shortened(plain, chooser), "supported"),
        (_one_clause(plain), "supported"),
        (_named(docs), "supported"),
        (_joined(plain), "supported"),
        (_other_subject(docs, within=True), "either"),
        (_other_subject(docs, within=False), "either"),
        (_other_ending(docs), "either"),
        (_other_name(docs), "contradicted"),
    ):
        if fitting := [each for each in made if sum(t.is_alpha for t in each) in _CLAIM_WORDS]:
            tokens = chooser.choice(fitting)
            yield Splice(_spelled(tokens), texts, label)


def _spelled(tokens: Sequence[Token]) -> str:
    text = tokens[0].text
    for last, token in pairwise(tokens):
        if last.doc is token.doc and last.i + 1 == token.i:
            text += last.whitespace_ + token.text
        elif token.text != ",":
            text = text.rstrip(", ") + " " * (token.tag_ != "POS") + token.text
    text = text.replace('"', "").strip(" ,;:.")
    return f"{text[0].upper()}{text[1:]}."


def _without(tokens: Iterable[Token], heads: Iterable[Token]) -> list[Token]:
    dropped = {token for head in heads for token in head.subtree}
    return [token for token in tokens if token not in dropped]


def _is_aside(token: Token) -> bool:
    """Whether it heads a part that a true sentence is still true without."""
    is_set_off = token.doc[token.left_edge.i - 1].text == "," or token.left_edge.i == 0
    if token.dep_ in ("prep", "npadvmod"):
        follows_object = any(
            each.dep_ in ("dobj", "prep") and each.i < token.i for each in token.head.rights
        )
        return token.head.pos_ == "VERB" and (is_set_off or follows_object)
    return token.dep_ in ("appos", "relcl", "advcl", "parataxis") and bool(is_set_off)


def _core(head: Token) -> list[Token]:
    """All that hangs from a word, without asides or a second clause."""
    below = [token for token in head.subtree if token != head]
    second = [t for t in head.rights if t.dep_ in ("cc", "conj") and head.dep_ in _CLAUSES]
    asides = [t for t in below if t.dep_ not in ("prep", "npadvmod") and _is_aside(t)]
    return _without(head.subtree, [*second, *asides])


def _subject(verb: Token) -> Token | None:
    """Its own, or the one that it shares, or the noun that a "who" stands for."""
    own = next((child for child in verb.lefts if child.dep_ in _SUBJECTS), None)
    if own is None:
        is_tensed = verb.tag_ in ("VBD", "VBZ", "VBP") and verb.dep_ == "conj"
        return _subject(verb.head) if is_tensed else None
    if verb.dep_ == "relcl":
        return verb.head if own.lower_ in ("who", "which") else None
    return own


def _clauses(doc: Doc) -> Iterator[tuple[Token, Token, list[Token]]]:
    """Each verb with a subject that is a noun or a name, that subject, and what is said of it."""
    for verb in (t for t in doc if t.dep_ in _CLAUSES and t.pos_ in ("VERB", "AUX")):
        subject = _subject(verb)
        if subject is not None and subject.pos_ in ("NOUN", "PROPN") and subject.i < verb.i:
            said = _without(_core(verb), (t for t in verb.lefts if t.dep_ in _OPENERS))
            if sum(token.is_alpha for token in said) > 2:
                yield verb, subject, said


def _shortened(docs: Sequence[Doc], chooser: random.Random) -> Iterator[list[Token]]:
    for doc in docs:
        if asides := [token for token in doc if _is_aside(token)]:
            yield _without(doc, chooser.sample(asides, chooser.randint(1, len(asides))))


def _one_clause(docs: Sequence[Doc]) -> Iterator[list[Token]]:
    for verb, subject, said in (clause for doc in docs for clause in _clauses(doc)):
        is_stated = all(
            each.dep_ != "ccomp" or each.head.lemma_ in _SAYING for each in (verb, *verb.ancestors)
        )
        if is_stated and verb.dep_ != "advcl":
            yield _without(_core(subject), [verb] * (verb.dep_ == "relcl")) + said


def _joined(docs: Sequence[Doc]) -> Iterator[list[Token]]:
    """The main clauses of two sentences with an "and" between, which is no fault."""
    mains = [_core(s) + said for d in docs for verb, s, said in _clauses(d) if verb.dep_ == "ROOT"]
    for first, second in pairwise(mains):
        yield [*(t for t in first if t.text != "."), *_parser()("and"), *second]


def _named(docs: Sequence[Doc]) -> Iterator[list[Token]]:
    """With the only person of the sentence before in place of a "he" or a "she"."""
    for first, second in pairwise(docs):
        people = [entity for entity in first.ents if entity.label_ == "PERSON"]
        if (
            len(people) == 1
            and people[0].root.dep_ in _SUBJECTS
            and second[0].lower_ in ("he", "she")
        ):
            yield [*people[0], *_core(second[0].head)[1:]]


def _are_unlike(first: Iterable[Token], second: Iterable[Token]) -> bool:
    nouns = (
        {t.lemma_.lower() for t in each if t.pos_ in ("NOUN", "PROPN")} for each in (first, second)
    )
    return set.isdisjoint(*nouns)


def _other_subject(docs: Sequence[Doc], *, within: bool) -> Iterator[list[Token]]:
    """What is said of one thing, given to another of the same sentence or of another."""
    clauses = [clause for doc in docs for clause in _clauses(doc)]
    for _, own, said in clauses:
        others = [n.root for n in own.doc.noun_chunks] if within else [c[1] for c in clauses]
        for other in others:
            # "The novel" may well be the book that another sentence names.
            is_alike = other.tag_ == own.tag_ and own not in other.conjuncts
            if is_alike and other.dep_ not in ("appos", "attr") and own.dep_ != "appos":
                subject = _core(other)
                if _are_unlike(subject, [*own.subtree, *said]):
                    yield subject + said


def _other_ending(docs: Sequence[Doc]) -> Iterator[list[Token]]:
    """One clause up to a word, and what follows that word somewhere else."""
    tokens = [token for doc in docs for token in doc]
    for verb, subject, said in (clause for doc in docs for clause in _clauses(doc)):
        for at, joint in enumerate(said):
            if joint.i < verb.i or joint.pos_ not in ("ADP", "VERB") or not any(joint.rights):
                continue
            for other in tokens:
                is_same = (other.lower_, other.pos_) == (joint.lower_, joint.pos_)
                ending = [t for t in _core(other) if t.i > other.i] if is_same else []
                if sum(t.is_alpha for t in ending) > 1 and _are_unlike(ending, verb.subtree):
                    yield _core(subject) + said[: at + 1] + ending


def _other_name(docs: Sequence[Doc]) -> Iterator[list[Token]]:
    """With a name or a value from elsewhere in the source."""
    entities = [entity for doc in docs for entity in doc.ents if entity.label_ in _NAMED]
    for own, other in permutations(entities, 2):
        is_alike = own.label_ == other.label_ and own.root.shape_[:2] == other.root.shape_[:2]
        is_other = {t.lower_ for t in own}.isdisjoint(t.lower_ for t in other)
        kept = _core(own.sent.root)
        if is_alike and is_other and own.root in kept and other.root not in kept:
            yield (
                [t for t in kept if t.i < own.start]
                + [*other]
                + [t for t in kept if t.i >= own.end]
            )
