"""Labelled claims and answers that the shipped judge never trained on, by their source."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

from rapidfuzz import fuzz

from recipes import written
from recipes.sources import records
from recipes.splices import news_splices
from samesense.jobs.oneway import Case
from samesense.resources.datasets import data_file, files_under

_MARKS = {"Correct": "correct", "Partially correct": "partial", "Incorrect": "incorrect"}


class Example(NamedTuple):
    case: Case
    #: A verdict. Where a source doesn't tell "contradicted" from "unsupported", it is "either".
    label: str


def claim_sources() -> dict[str, list[Example]]:
    made_up = written.claims(development=True)
    return {
        "wice": sample(_wice(), 300),
        "begin": sample(_begin(), 300),
        "entailment-bank": sample(_entailment_bank(), 200),
        "splices": sample(_splices(), 300),
        "written": sample((Example(Case(c.claim, (c.passage,)), c.label) for c in made_up), 300),
    }


def answer_sources() -> dict[str, list[Example]]:
    made_up = list(written.answers(development=True))
    return {
        kind: [
            Example(Case(each.answer, (each.reference,), each.question), each.label)
            for each in made_up
            if each.kind == kind
        ]
        for kind in ("facts", "explanations")
    } | {
        "lifelike facts": _lifelike("facts"),
        "lifelike explanations": _lifelike("explanations"),
        "mintaka": sample(_mintaka(), 200),
        "saf": sample(_saf(), 160),
    }


def sample(examples: Iterable[Example], size: int) -> list[Example]:
    """As many good as bad, as far as there are. A smaller sample is part of a larger one."""
    shuffled = sorted(set(examples), key=lambda each: zlib.crc32(repr(each).encode()))
    sides = ([each for each in shuffled if is_good(each) == good] for good in (True, False))
    return [each for side in sides for each in side[: size // 2]]


def is_good(example: Example) -> bool:
    return example.label in ("supported", "correct")


def _wice() -> Iterator[Example]:
    """A claim has up to three excerpts of its page, and its source here is all of them."""
    pages: dict[tuple[str, str], dict[int, str]] = {}
    rows: Iterable[Any] = records(data_file("wice/oracle-chunks-dev.jsonl"))
    for row in rows:
        page = pages.setdefault((row["claim"], row["label"]), {})
        page.update(zip(row["meta"]["chunk_idx"], row["evidence"], strict=False))
    for (claim, label), page in pages.items():
        source = "\n\n".join(page[line] for line in sorted(page))
        yield Example(Case(claim, (source,)), label if label == "supported" else "either")


def _entailment_bank() -> Iterator[Example]:
    """A conclusion with all the facts of its proof, and without the one that is most like it."""
    for row in records(data_file("entailment-bank/dev.jsonl")):
        claim, _, proof = row["input"].partition("$hypothesis$ = ")[2].partition(" ; $context$ = ")
        facts = [f"{fact.strip()}." for fact in re.split(r"sent\d+:", proof)[1:]]
        needed = max(facts, key=lambda fact: fuzz.token_sort_ratio(fact, claim))
        yield Example(Case(claim, tuple(facts)), "supported")
        yield Example(Case(claim, tuple(fact for fact in facts if fact != needed)), "either")


def _splices() -> Iterator[Example]:
    for claim, sentences, label in news_splices():
        yield Example(Case(claim, ("\n\n".join(sentences),)), label)


def _begin() -> Iterator[Example]:
    for file in (file for file in files_under("begin") if file.name.endswith(".tsv")):
        for row in records(file.fetch(), quoted=False):
            if row["begin_label"] != "Generic":
                label = "supported" if row["begin_label"] == "Fully attributable" else "either"
                yield Example(Case(row["response"], (row["knowledge"],)), label)


def _lifelike(kind: str) -> list[Example]:
    return [
        Example(Case(each.answer, (each.reference,), each.question), each.label)
        for each in written.lifelike_answers()
        if each.kind == kind
    ]


def _mintaka() -> Iterator[Example]:
    """What a person typed, against Wikidata's name for it, or the nearest question's answer."""
    rows = [
        (
            row["question"],
            row["answer"]["mention"],
            entity["name"],
            entity["label"],
            row["category"],
        )
        for row in json.loads(data_file("mintaka/mintaka_dev.json").read_bytes())
        if row["answer"]["answerType"] == "entity" and row["complexityType"] != "count"
        if len(row["answer"]["answer"] or ()) == 1
        for entity in row["answer"]["answer"]
    ]
    for number, (question, typed, entity, name, category) in enumerate(rows):
        if not name or typed.casefold().strip(".") == name.casefold():
            continue
        others = (row for row in rows if row[4] == category and row[2] != entity and row[3])
        other = max(others, key=lambda row: fuzz.token_sort_ratio(row[0], question))
        # Either may be the fuller name.
        reference, right, wrong = (name, typed, other[1]) if number % 2 else (typed, name, other[3])
        yield Example(Case(right, (reference,), question), "correct")
        yield Example(Case(wrong, (reference,), question), "incorrect")


def _saf() -> Iterator[Example]:
    for file in (file for file in files_under("saf") if file.name.endswith(".xml")):
        root = ElementTree.parse(file.fetch()).getroot()
        question = root.findtext("questionText", "").strip()
        reference = root.findtext(".//referenceAnswer", "").strip()
        for each in root.iter("studentAnswer"):
            if answer := each.findtext("response", "").strip():
                label = _MARKS[each.findtext("verification_feedback", "")]
                yield Example(Case(answer, (reference,), question), label)
