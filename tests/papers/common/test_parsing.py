from concurrent.futures import ThreadPoolExecutor

import pytest

from samesense.papers.common import parsing
from samesense.papers.common.parsing import cached_parses, parse, parse_many, parse_tokenised

SENTENCES = [f"{who} sold {n} old boats in Oslo." for who in ("Ann", "The mayor") for n in range(8)]


def arcs_of(text):
    parsed = parse(text)
    words = [token.text for token in parsed.tokens]
    return {f"{arc.label}({words[arc.head]},{words[arc.dependent]})" for arc in parsed.arcs}


def test_tokens_entities_and_chunks():
    parsed = parse("Two dogs live in New York.")
    assert [parsed.text[t.start : t.end] for t in parsed.tokens] == [t.text for t in parsed.tokens]
    assert (parsed.tokens[1].lemma, parsed.tokens[1].tag) == ("dog", "NNS")
    assert parsed.roots == [2]
    assert ("New York", "GPE") in [(parsed.text_of(e), e.label) for e in parsed.entities]
    assert [parsed.text_of(chunk) for chunk in parsed.noun_chunks] == ["Two dogs", "New York"]


def test_prepositions_are_folded_into_labels():
    assert arcs_of("She lives in Paris.") == {"nsubj(lives,She)", "prep_in(lives,Paris)"}


@pytest.mark.parametrize(
    ("text", "arcs"),
    [
        ("The sky is blue.", "nsubj(blue,sky) cop(blue,is)"),
        ("John, Mary and Sue left.", "conj_and(John,Mary) conj_and(John,Sue)"),
        ("He ran out of the house to buy milk.", "prep_out_of(ran,house) purpcl(ran,buy)"),
        ("He left yesterday.", "tmod(left,yesterday)"),
        ("The cake was eaten by Tom's dog.", "agent(eaten,dog) poss(dog,Tom)"),
        ("She wants to leave.", "xcomp(wants,leave) xsubj(leave,She)"),
        ("She gave him the train ticket.", "iobj(gave,him) nn(ticket,train)"),
        ("I like the book that I read.", "rcmod(book,read) rel(read,that)"),
        ("I saw a man wearing a hat.", "partmod(man,wearing)"),
        ("We have a plan to win.", "infmod(plan,win)"),
    ],
)
def test_collapsed_stanford_relations(text, arcs):
    assert set(arcs.split()) <= arcs_of(text)


def test_given_tokens_are_kept():
    (parsed,) = parse_tokenised([["A", "well-known", "man", "can't"]])
    assert [token.text for token in parsed.tokens] == ["A", "well-known", "man", "can't"]


def test_a_parse_depends_on_neither_batch_nor_thread():
    together = parse_many(SENTENCES)
    parsing._recent.clear()
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parse, SENTENCES)) == together


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(parsing, "_REMEMBERED_TEXTS", 3)
    assert [parsed.text for parsed in parse_many(SENTENCES)] == SENTENCES
    assert len(parsing._recent) == 3


def test_the_disk_cache_spares_the_parser(monkeypatch):
    def both():
        parsing._recent.clear()
        with cached_parses():
            return parse_many(["It rains.", ""]) + parse_tokenised([["It", "rains."]])

    first = both()
    monkeypatch.setattr(parsing, "_pipeline", None)
    assert both() == first
