"""How two different words stand to each other, out of context."""

from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from samesense.lexicon.confidence import (
    DOUBTFUL,
    EVEN,
    FAINT,
    LIKELY,
    PLAUSIBLE,
    PROBABLE,
    VERY_LIKELY,
)
from samesense.lexicon.lexemes import Lexeme, lexeme
from samesense.lexicon.spelling import american, is_slip
from samesense.lexicon.wordnet import NOUN, VERB


class Relation(NamedTuple):
    """`name` is a Link's relation. `trust` runs to 1, for what our own lists state."""

    name: str
    trust: float = 1.0
    # For opposites: "negated" (valid, invalid) or "converse" (buy, sell).
    manner: str = ""


#: A word, and a non-word that one slip of the fingers makes of it.
SLIP = Relation("spelling", PROBABLE, "slip")

_NEGATING_PREFIXES = ("un", "non", "in", "im", "il", "ir", "dis", "de", "anti", "mis", "a")
_NEGATING_SUFFIXES = ("less", "free")
_OPPOSED_PREFIXES = [
    pair.split(":")
    for pair in """in:ex im:ex in:out in:de en:de en:dis up:down over:under out:under hyper:hypo
    pre:post on:off micro:macro inter:intra sub:super max:min pro:anti homo:hetero endo:exo
    tachy:brady north:south east:west""".split()
]
_ANY_OPPOSED_PREFIX = tuple({prefix for pair in _OPPOSED_PREFIXES for prefix in pair})
# Words that differ only before one of these name different things: cardiologist, dermatologist.
_KIND_SUFFIXES = tuple(
    """ologist ology iatrist itis ectomy oscopy otomy oma emia pathy cillin mycin
    statin pril olol azole sartan azepam oxetine berry ball phobia""".split()
)
# Siblings under a parent this close to WordNet's root have little in common.
_MIN_PARENT_DEPTH = 4


@lru_cache(1 << 16)
def relation_between(word_a: str, word_b: str) -> Relation | None:
    """What `word_b` is to `word_a`. Both are as `lexeme` takes them."""
    a, b = lexeme(word_a), lexeme(word_b)
    if (close := _close_relation(a, b)) or _is_unknown_phrase(a, b):
        return close
    return _by_far_senses(a, b) or _by_likeness(a, b)


@lru_cache(1 << 16)
def sure_relation(word_a: str, word_b: str) -> Relation | None:
    """`relation_between` if its trust is 0.9 or more. That takes far fewer look-ups."""
    relation = _close_relation(lexeme(word_a), lexeme(word_b))
    return relation if relation and relation.trust >= VERY_LIKELY else None


def opposition(poles_a: frozenset[int], poles_b: frozenset[int]) -> Relation | None:
    """Whether opposites.txt sets two words against each other, given their `word_lists.poles`."""
    if opposed := [pole for pole in poles_a if -pole in poles_b]:
        return Relation("opposite", 1, "converse" if any(pole % 2 for pole in opposed) else "")
    return None


def plainly_opposed(poles_a: frozenset[int], poles_b: frozenset[int]) -> bool:
    """Whether one of the lines that oppose them is not of converses."""
    return any(-pole in poles_b and not pole % 2 for pole in poles_a)


def _close_relation(a: Lexeme, b: Lexeme) -> Relation | None:
    """Every relation that can be sure is found here."""
    if american(a.word) == american(b.word):
        return Relation("spelling")
    if _is_unknown_phrase(a, b):
        return None
    return _by_form(a, b) or _by_lists(a, b) or _by_near_senses(a, b)


def _is_unknown_phrase(a: Lexeme, b: Lexeme) -> bool:
    return " " in a.word + b.word and not (a.is_known and b.is_known)


def _by_form(a: Lexeme, b: Lexeme) -> Relation | None:
    if a.bases & b.bases:
        return Relation("inflection")
    if a.synonym_groups & b.synonym_groups:
        return Relation("synonym")
    if found := _negated(a, b) or _negated(b, a):
        return found
    if not (a.word.startswith(_ANY_OPPOSED_PREFIX) and b.word.startswith(_ANY_OPPOSED_PREFIX)):
        return None
    for x, y in ((a, b), (b, a)):
        for first, second in _OPPOSED_PREFIXES:
            if x.word.startswith(first) and y.word.startswith(second):
                stems = {base.removeprefix(first) for base in x.bases}
                if any(len(stem) > 2 and second + stem in y.bases for stem in stems):
                    return Relation("opposite")
    return None


def _negated(plain: Lexeme, marked: Lexeme) -> Relation | None:
    """Whether `marked` is `plain` with a negating affix."""
    word = marked.word
    affixed = word.startswith(_NEGATING_PREFIXES) or word.endswith(_NEGATING_SUFFIXES)
    if not affixed or marked.is_in("unprefixed"):
        return None
    for suffix in _NEGATING_SUFFIXES:
        stem = word.removesuffix(suffix)
        if stem != word and (stem in plain.derived or plain.word in (f"{stem}ful", f"{stem}ed")):
            return Relation("opposite", manner="negated")
    for prefix in _NEGATING_PREFIXES:
        stem = word.removeprefix(prefix)
        if stem == word or len(stem) < 3 or stem[:3] != plain.word[:3]:
            continue
        listed = bool(marked.antonyms & plain.derived)
        if prefix == "a" and not listed:
            continue
        if lexeme(stem).bases & plain.derived or lexeme(stem).derived & plain.bases:
            # To unlock is to do the reverse, which is more than not to lock.
            reverses = prefix in ("de", "mis", "anti") or marked.usage[VERB] > EVEN
            reverses |= not marked.is_known and prefix == "un" and not word.endswith(("ed", "ble"))
            sure = listed or prefix in ("un", "non", "dis", "de")
            return Relation("opposite", 1 if sure else PROBABLE, "" if reverses else "negated")
    return None


def _by_lists(a: Lexeme, b: Lexeme) -> Relation | None:
    if opposed := opposition(a.poles, b.poles):
        return opposed
    same_root = a.word[:3] == b.word[:3] and a.derived & b.derived
    if a.category_groups & b.category_groups and not same_root:
        return Relation("contrast", EVEN if a.common_meanings & b.common_meanings else 1)
    return None


def _by_near_senses(a: Lexeme, b: Lexeme) -> Relation | None:
    if a.antonyms & b.bases or b.antonyms & a.bases:
        return Relation("opposite")
    if shared := a.common_meanings & b.common_meanings:
        # Common verbs have so many senses that most pairs of them share one.
        chief = shared & (a.first_meanings | b.first_meanings)
        return Relation(
            "synonym", VERY_LIKELY if chief or all(s.pos != VERB for s in shared) else PROBABLE
        )
    if a.derived & b.bases or b.derived & a.bases:
        return Relation("derivation")
    return None


def _by_far_senses(a: Lexeme, b: Lexeme) -> Relation | None:
    if a.meanings & b.common_meanings or a.common_meanings & b.meanings:
        return Relation("synonym", PROBABLE)
    if a.antonyms & b.derived or b.antonyms & a.derived:
        return Relation("opposite", LIKELY)
    if a.derived & b.derived:
        return Relation("derivation", LIKELY)
    if a.poles & b.poles or a.clusters & b.clusters or a.meanings & b.meanings:
        return Relation("similar", PLAUSIBLE)
    if a.opposed_clusters & b.clusters or b.opposed_clusters & a.clusters:
        return Relation("opposite", PLAUSIBLE)
    if (a.parents | a.grandparents) & b.common_meanings:
        return Relation("broader", EVEN)
    if (b.parents | b.grandparents) & a.common_meanings:
        return Relation("narrower", EVEN)
    return None


def _by_likeness(a: Lexeme, b: Lexeme) -> Relation | None:
    shorter = min(len(a.word), len(b.word))
    suffixes = _KIND_SUFFIXES if a.word.endswith(_KIND_SUFFIXES) else ()
    if any(a.word.endswith(s) and b.word.endswith(s) for s in suffixes):
        return Relation("contrast", LIKELY)
    written, word = (b, a) if a.is_known else (a, b)
    if (
        word.is_known
        and not written.is_known
        and is_slip(written.word, word.word)
        and not written.is_ordinary
    ):
        return SLIP
    stem = Prefix.similarity(a.word, b.word)
    if stem == shorter > 2 and not min(a, b, key=lambda entry: len(entry.word)).is_known:
        return Relation("spelling", PLAUSIBLE)  # a clipped word, such as "calc"
    if stem >= max(5, shorter - 1) and a.is_known and b.is_known and not a.is_proper | b.is_proper:
        return Relation("derivation", PLAUSIBLE)
    if min(a.usage[NOUN], b.usage[NOUN]) < FAINT:
        return None
    if any(p.pos == NOUN and p.max_depth >= _MIN_PARENT_DEPTH for p in a.parents & b.parents):
        return Relation("contrast", PLAUSIBLE)
    if any(above.max_depth > _MIN_PARENT_DEPTH for above in a.grandparents & b.grandparents):
        return Relation("contrast", DOUBTFUL)
    return None
