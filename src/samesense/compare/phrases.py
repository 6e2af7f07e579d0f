"""Matches that span several words: aliases, compounds, acronyms and set phrases."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from samesense.compare.alignment import Alignment
from samesense.compare.policy import Aliases
from samesense.lexicon.confidence import VERY_LIKELY
from samesense.lexicon.lexemes import lexeme
from samesense.lexicon.relations import Relation, sure_relation
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, MARK, VALUE, Term

Run = tuple[Term, ...]

_LONGEST_PHRASE = 4
_OPENERS = (CONTENT, VALUE, "preposition", "relation", "negator")
_LOOKUP_SIMILARITY = 0.2
_PARTICLES = frozenset(["on", "off", "up", "down", "out", "in", "back", "away"])
_AFTER_PARTICLE = (MARK, "preposition", "coordinator", "connective")
_PHRASE_RELATIONS = ("synonym", "opposite", "contrast")


def match_aliases(alignment: Alignment, aliases: Aliases) -> None:
    for group in aliases:
        in_a, in_b = (list(alias_runs(side, group)) for side in (alignment.a, alignment.b))
        for run_a, run_b in zip(in_a, in_b, strict=False):
            if _words(run_a) != _words(run_b) and not any(map(alignment.match_of, run_a + run_b)):
                alignment.join(run_a, run_b, Relation("alias"))


def alias_runs(sentence: Sentence, group: Sequence[tuple[str, ...]]) -> Iterator[Run]:
    """Where a sentence uses one of a group's phrases, in the singular or the plural."""
    index = 0
    while index < len(sentence.terms):
        size = 1
        for phrase in sorted(group, key=len, reverse=True):
            run = tuple(sentence.terms[index : index + len(phrase)])
            wanted = " ".join(phrase)
            if _words(run) in (wanted, f"{wanted}s", f"{wanted}es"):
                size = len(run)
                yield run
                break
        index += size


def match_phrases(alignment: Alignment) -> None:
    for own, other in alignment.sides:
        for term in alignment.unmatched(own):
            if not term.is_content:
                continue
            for name, run in respellings(term, own, other):
                if not any(map(alignment.match_of, run)):
                    a, b = ((term,), run) if own is alignment.a else (run, (term,))
                    alignment.join(a, b, Relation(name))
                    break
    _match_set_phrases(alignment)


def _words(run: Sequence[Term]) -> str:
    return " ".join([term.word for term in run])


def respellings(term: Term, own: Sentence, other: Sentence) -> Iterator[tuple[str, Run]]:
    """The runs of the other sentence that spell a term apart or out, each with the relation."""
    for run in _spelled_apart(term, other):
        yield "spelling", run
    for run in _spelled_out(term, own, other):
        yield "acronym", run


def _spelled_apart(term: Term, other: Sentence) -> Iterator[Run]:
    """Runs such as "data set" for "dataset", and "B 12" for "B12"."""
    whole = term.word.replace(" ", "").replace("'", "")
    if not any(map(str.isalpha, whole)):
        return
    for first in other.terms:
        if first.word in whole and first.word != whole and whole.startswith(first.word):
            for size in (2, 3):
                run = tuple(other.terms[first.index : first.index + size])
                joined = "".join(each.word for each in run).replace("'", "")
                if len(run) == size and joined.removesuffix("s") == whole.removesuffix("s"):
                    yield run


def _spelled_out(term: Term, own: Sentence, other: Sentence) -> Iterator[Run]:
    """Runs whose initials are the term's letters. Grammar words may give a letter or not."""
    if len(term.word) > 7:
        return
    written = term.text.removesuffix("s")
    if len(term.word) == 1:
        after = own.at(term.index + 2) if written.isupper() else None
        for name, surname in pairwise(other.terms):
            if after and name.text.startswith(written) and surname.word == after.word:
                yield (name,)
        return
    capitals = sum(map(str.isupper, written)) >= 2
    if not capitals and (term.value or len(written) > 4 or term.lexeme.is_ordinary):
        return
    letters = written.lower().replace(".", "").replace("&", "")
    for first in other.terms:
        rest = letters
        for last in other.terms[first.index :] if _spoken(first)[:1] == letters[:1] else ():
            for word in _spoken(last).split():
                if rest and word[0] == rest[0]:
                    rest = rest[1:]
                elif last.is_content or last.kind == MARK:
                    rest = "?"
            if not rest and last is not first:
                yield tuple(other.terms[first.index : last.index + 1])
            if rest in ("", "?"):
                break


def _spoken(term: Term) -> str:
    """With numbers in digits, for "2FA"."""
    return term.value.canonical if term.value and term.value.is_bare_number else term.word


def _match_set_phrases(alignment: Alignment) -> None:
    """Match "step down" with "resign", and "log in" with "sign out"."""
    phrases_a, phrases_b = (list(_set_phrases(alignment, own)) for own, _ in alignment.sides)
    if not (phrases_a or phrases_b):
        return
    words_a, words_b = (
        [(term,) for term in own.terms if term.kind == CONTENT] for own, _ in alignment.sides
    )
    pairs = [(x, y) for x in phrases_a for y in phrases_b + words_b]
    pairs += [(x, y) for x in words_a for y in phrases_b]
    candidates = []
    for x, y in pairs:
        likeness = alignment.likeness(x, y)
        if likeness < _LOOKUP_SIMILARITY or not _is_closed(alignment, x, y):
            continue
        if relation := sure_relation(_words(x), _words(y)):
            least = VERY_LIKELY if relation.name == "synonym" else 1
            if relation.name in _PHRASE_RELATIONS and relation.trust >= least:
                candidates.append((len(x + y) + likeness, x, y, relation))
    taken: set[Term] = set()
    for _, x, y, relation in sorted(candidates, key=lambda candidate: -candidate[0]):
        if taken.isdisjoint(x + y):
            taken.update(x + y)
            alignment.join(x, y, relation)


def _is_closed(alignment: Alignment, x: Run, y: Run) -> bool:
    """Whether the runs have more to settle, and no term that is matched outside them."""
    if all(map(alignment.agrees, x + y)):
        return False
    return all(
        partner in x or partner in y for term in x + y for partner in alignment.partners(term)
    )


def _set_phrases(alignment: Alignment, sentence: Sentence) -> Iterator[Run]:
    """Known phrases that hold a word without a counterpart."""
    terms = sentence.terms
    shared = alignment.other_than(sentence).words
    lone = [term.word not in shared for term in terms]
    for first, second in pairwise(terms):
        reach = slice(first.index, first.index + _LONGEST_PHRASE + 2)
        if first.kind not in _OPENERS or not any(lone[reach]):
            continue
        if first.kind != CONTENT and not (lone[first.index] or lone[second.index]):
            continue
        near = terms[reach]
        head, *tail = first.word.split() or [""]
        following = lexeme(head).continuations
        runs: list[Run] = []
        if tail or second.word in following or second.word.removesuffix("s") in following:
            runs += [tuple(near[:size]) for size in range(2, min(len(near), _LONGEST_PHRASE) + 1)]
        # The particle of "turn the light off" comes after the object.
        for particle in near[2:] if first.kind == CONTENT else ():
            if particle.word in _PARTICLES and particle.word in following:
                after = sentence.at(particle.index + 1)
                if after is None or after.kind in _AFTER_PARTICLE:
                    runs.append((first, particle))
        for run in runs:
            if any(t.word not in shared for t in run) and lexeme(_words(run)).is_known:
                yield run
