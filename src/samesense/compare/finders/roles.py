"""Who does what to whom: the same parties, in each other's places.

There is no parser. Two stretches of words have changed roles if they have changed places around
a word that stayed, and nothing (a passive, a converse, a list) accounts for it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from samesense.compare.alignment import SKIPPED, Alignment, Clashes, Finding
from samesense.compare.finders.frames import Frame, read_frames
from samesense.compare.finders.markers import (
    find_changed_agents,
    find_exchanged_prepositions,
    is_party,
)
from samesense.compare.finders.negation import read_negations
from samesense.lexicon.confidence import DOUBTFUL, FAINT, PLAUSIBLE, PROBABLE, REMOTE
from samesense.lexicon.lexemes import lexeme
from samesense.text.analysis import Sentence
from samesense.text.terms import CONTENT, MARK, Term

# Only a shuffled list has more, and trying them all would take seconds.
_MOST_CROSSINGS = 100
_LESSER = frozenset(["less", "fewer", "lower", "smaller", "below", "under", "not"])


@dataclass
class _Block:
    """Terms that are next to each other in both sentences."""

    a: list[Term]
    b: list[Term]


def find_roles(alignment: Alignment) -> Iterator[Finding]:
    found = [*alignment.once(read_roles).findings, *find_exchanged_prepositions(alignment)]
    found += find_changed_agents(alignment)
    # One exchange shows in many ways, and the surest view is enough.
    if found:
        yield max(found, key=lambda finding: finding.strength)


def read_roles(alignment: Alignment) -> Clashes:
    frames, settled = read_frames(alignment)
    findings = list(frames.findings)
    cancelled = {*frames.cancelled, *alignment.once(read_negations).cancelled}
    for x, y in _crossing(_blocks(alignment)):
        if any(_straddles(frame, x, y) for frame in settled):
            continue
        middles = _between(alignment.a, x.a[-1], y.a[0]), _between(alignment.b, y.b[-1], x.b[0])
        if all(middles) and (turning := _turning(alignment, *middles, cancelled)) is not None:
            cancelled.update(turning)
        elif finding := _swap(alignment, x, y, *middles):
            findings.append(finding)
    return Clashes(findings, frozenset(cancelled))


def _crossing(blocks: list[_Block]) -> list[tuple[_Block, _Block]]:
    """The pairs that b has the other way round; of very many, those that are nearest in a."""
    pairs = [(x, y) for x, y in combinations(blocks, 2) if y.b[0].index < x.b[0].index]
    if len(pairs) > _MOST_CROSSINGS:
        pairs.sort(key=lambda pair: pair[1].a[0].index - pair[0].a[-1].index)
    return pairs[:_MOST_CROSSINGS]


def _straddles(frame: Frame, x: _Block, y: _Block) -> bool:
    sides = [any(term in frame.first for term in block.a) for block in (x, y)]
    return sides[0] != sides[1]


def _blocks(alignment: Alignment) -> list[_Block]:
    blocks: list[_Block] = []
    for match in alignment.matches:
        x, y = match.a[0], match.b[0]
        if not match.agrees or not (is_party(x) or x.kind == "preposition"):
            continue
        last = blocks[-1] if blocks else None
        if last and _adjoins(alignment.a, last.a[-1], x) and _adjoins(alignment.b, last.b[-1], y):
            last.a += match.a
            last.b += match.b
        else:
            blocks.append(_Block([*match.a], [*match.b]))
    for block in blocks:
        while block.a and block.b and not is_party(block.a[-1]):
            del block.a[-1], block.b[-1]
    return [block for block in blocks if block.a and block.b]


def _adjoins(sentence: Sentence, first: Term, second: Term) -> bool:
    return first.index < second.index and not _between(sentence, first, second)


def _between(sentence: Sentence, first: Term, second: Term) -> list[Term]:
    return [t for t in sentence.terms[first.index + 1 : second.index] if t.kind not in SKIPPED]


def _swap(
    alignment: Alignment, x: _Block, y: _Block, middle_a: list[Term], middle_b: list[Term]
) -> Finding | None:
    """`x` comes before `y` in a, and after it in b."""
    a, b = alignment.a, alignment.b
    if not (middle_a and middle_b):
        return None if middle_a or middle_b else _reversed_compound(alignment, x, y)
    if x.a[0].kind == "preposition" or (y.a[0].kind == "preposition" and y.a[0].key != "of"):
        return None  # It carries its role with it.
    if _is_list(middle_a) or _is_list(middle_b):
        return None
    if _is_symmetric(a, x.a, middle_a, y.a) and _is_symmetric(b, y.b, middle_b, x.b):
        return None
    stayed = [t for t in middle_a if any(p in middle_b for p in alignment.partners(t))]
    if not stayed and middle_a[-1].key != middle_b[-1].key:
        return None
    if not (_same_slot(alignment, x.a, y.b) and _same_slot(alignment, y.a, x.b)):
        return None
    classes = {a.part_of_speech(block.a[-1]) for block in (x, y) if block.a[-1].kind == CONTENT}
    strength = 1.0 if classes <= {"n", "a"} else REMOTE if "r" in classes else PLAUSIBLE
    if 2 * len(stayed) < len(middle_a) or all(t.kind == MARK for t in stayed):
        strength *= PROBABLE
    # Another verb may well take its parties the other way round.
    verbs = [t for t in middle_a + middle_b if t.kind == CONTENT]
    if verbs and not any(alignment.agrees(t) for t in verbs):
        strength *= PLAUSIBLE if any(t.is_content for t in stayed) else DOUBTFUL
    if x.a[-1].value and y.a[-1].value and x.a[-1].value.kind == y.a[-1].value.kind != "name":
        pivot = any(t.key in ("to", "from", "than") for t in middle_a)
        if not pivot:
            return Finding(x.a[-1].value.kind, (*x.a, *y.a), (*y.b, *x.b), 1)
    return Finding("role", (*x.a, *y.a), (*y.b, *x.b), strength)


def _reversed_compound(alignment: Alignment, x: _Block, y: _Block) -> Finding | None:
    """Milk chocolate isn't chocolate milk, and "Who called Sam?" isn't "Who did Sam call?"."""
    a, b = alignment.a, alignment.b
    asks_who = a.terms[0].key == b.terms[0].key and a.terms[0].key in ("who", "what")
    if asks_who and (a.terms[1].key == "do") != (b.terms[1].key == "do"):
        return Finding("role", (*x.a, *y.a), (*y.b, *x.b), PROBABLE)
    nouns = all(
        t.kind == CONTENT and a.part_of_speech(t) == "n" and a.name_evidence(t) <= FAINT
        for t in x.a + y.a
    )
    if nouns and len(x.a + y.a) == 2 and [t.word for t in x.a + y.a] == [t.word for t in x.b + y.b]:
        return Finding("role", (*x.a, *y.a), (*y.b, *x.b), DOUBTFUL)
    return None


def _turning(
    alignment: Alignment, middle_a: list[Term], middle_b: list[Term], cancelled: set[Term]
) -> list[Term] | None:
    """If the wording between the parties was turned round as well, the words that turn it."""
    a, b = alignment.a, alignment.b
    turns = int(_has_passive(a, middle_a) != _has_passive(b, middle_b))
    compares = all(any(map(_compares, middle)) for middle in (middle_a, middle_b))
    turning: list[Term] = []
    for match in alignment.matches:
        # In "Ann is Bo's mother", the relation comes last.
        between = (match.a[0] in middle_a and match.b[0] in middle_b) or middle_a[-1].key == "be"
        converse = between and match.relation.manner == "converse"
        if match.is_opposite and (compares or converse) and match.a[0] not in cancelled:
            turns += 1
            turning += [*match.a, *match.b]
    for term in [*a.terms, *b.terms] if compares else ():
        if term.word in _LESSER and not alignment.agrees(term) and term not in turning:
            turns += term not in cancelled
            turning.append(term)
    return turning if turns % 2 else None


def _has_passive(sentence: Sentence, terms: list[Term]) -> bool:
    """The comparatives in "is lighter" and "is worse" are forms of a verb too, but no passives."""
    participles = (t for t in terms if not t.word.endswith("er") and t.word != "worse")
    return any(map(sentence.is_passive, participles))


def _compares(term: Term) -> bool:
    return term.key in ("than", "as", "against") or (
        term.kind == CONTENT and term.lexeme.is_in("exceeding")
    )


def _is_list(middle: Sequence[Term]) -> bool:
    return all(
        t.kind in (MARK, "coordinator") or t.key in ("nor", "while")
        for t in (middle[0], middle[-1])
    )


def _is_symmetric(
    sentence: Sentence, first: list[Term], middle: list[Term], second: list[Term]
) -> bool:
    words = [term for term in middle if term.is_content or term.kind in ("relation", "coordinator")]
    if any(term.key == "than" for term in middle):
        return False
    if sum(term.key == "as" for term in middle) == 2:
        return not any(term.kind == "negator" or term.value for term in middle)
    before = next(sentence.leftwards(first[0], skipping=SKIPPED), None)
    if all(term.key == "be" for term in middle):
        # "X is Y" holds both ways, but "X is Y's mother" and "all X are Y" don't.
        after = sentence.terms[second[-1].index + 1 : second[-1].index + 4]
        if after and after[0].key == "'s":
            return any(term.lexeme.is_in("symmetric") for term in after)
        return before is None or before.kind != "quantifier"
    if not words:
        words = [before] if before and middle[-1].key in ("with", "to", "and") else []
    link = middle[-1].word
    return any(
        lexeme(term.key).is_in("symmetric") or lexeme(f"{term.key} {link}").is_in("symmetric")
        for term in words[-2:]
    )


def _same_slot(alignment: Alignment, in_a: list[Term], in_b: list[Term]) -> bool:
    """Whether two blocks are introduced alike."""
    x, y = _opener(alignment, alignment.a, in_a[0]), _opener(alignment, alignment.b, in_b[0])
    if x is None or y is None:
        return x is y
    both_reworded = x.is_content and y.is_content and not alignment.agrees(x) | alignment.agrees(y)
    return x.key == y.key or alignment.are_matched(x, y) or both_reworded


def _opener(alignment: Alignment, sentence: Sentence, start: Term) -> Term | None:
    """The word before a block, past its articles and added modifiers; None at a clause's start."""
    for term in sentence.leftwards(start, skipping=(*SKIPPED, "possessive")):
        if term.kind == MARK or (term.index < 2 and term.kind in ("auxiliary", "modal")):
            return None
        added = term.kind == CONTENT and not alignment.match_of(term)
        if not (added and sentence.part_of_speech(term) != "v"):
            return term
    return None
