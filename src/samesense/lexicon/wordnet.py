"""WordNet 3.0, compiled into the package.

    >>> dog = synsets("dogs", NOUN)[0]
    >>> dog.name, dog.hypernyms[0].name, path_similarity(dog, synset("cat.n.01"))
    ('dog.n.01', 'canine.n.02', 0.2)

Look-ups ignore case, and a phrase may be written with spaces or underscores.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache

from samesense.lexicon.lazy import lazy
from samesense.lexicon.wordnet_tables import lines, numbers, rows

NOUN, VERB, ADJECTIVE, ADVERB = PARTS_OF_SPEECH = ("n", "v", "a", "r")

# Morphy's rules of detachment, as suffix:replacement.
_DETACHMENTS = {
    pos: [rule.split(":") for rule in rules.split()]
    for pos, rules in {
        NOUN: "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
        VERB: "s: ies:y es:e es: ed:e ed: ing:e ing:",
        ADJECTIVE: "er: est: er:e est:e",
        ADVERB: "",
    }.items()
}
_CACHED_WORDS = 1 << 16


@dataclass(frozen=True, order=True, repr=False)
class Synset:
    """One meaning, shared by its lemmas."""

    index: int

    @lazy
    def pos(self) -> str:
        """One of `PARTS_OF_SPEECH`. Satellites are adjectives."""
        return ADJECTIVE if self.is_satellite else lines("synset_type")[self.index]

    @property
    def is_satellite(self) -> bool:
        return lines("synset_type")[self.index] == "s"

    @lazy
    def name(self) -> str:
        """Such as "animal.n.01"."""
        first, kind = self.lemma_names[0].lower(), lines("synset_type")[self.index]
        return f"{first}.{kind}.{_numbered(first, kind).index(self) + 1:02}"

    @property
    def offset(self) -> int:
        """Its byte offset in the data file. Debian's verbs and adjectives are a little shifted
        from Princeton's; its nouns are not."""
        return numbers("synset_offset")[self.index]

    @property
    def lexname(self) -> str:
        """Its lexicographer file, such as "noun.animal"."""
        return lines("lexnames")[numbers("synset_lexname")[self.index]]

    @lazy
    def lemma_names(self) -> tuple[str, ...]:
        """With their own case, and underscores for spaces."""
        return tuple(lines("synset_lemmas")[self.index].split())

    @lazy
    def lemmas(self) -> tuple["Lemma", ...]:
        return tuple(Lemma(self, place) for place in range(len(self.lemma_names)))

    @lazy
    def gloss_words(self) -> frozenset[str]:
        """The lower-case words of its definition, as inflected there. Examples are left out."""
        words, ids = lines("gloss_vocabulary"), numbers("gloss_word")
        return frozenset(words[ids[row]] for row in rows("gloss", self.index))

    @lazy
    def hypernyms(self) -> tuple["Synset", ...]:
        return self._related("@")

    @lazy
    def instance_hypernyms(self) -> tuple["Synset", ...]:
        return self._related("@i")

    @lazy
    def parents(self) -> tuple["Synset", ...]:
        """Hypernyms, then instance hypernyms."""
        return self.hypernyms + self.instance_hypernyms

    @property
    def hyponyms(self) -> tuple["Synset", ...]:
        return self._related("~")

    @property
    def instance_hyponyms(self) -> tuple["Synset", ...]:
        return self._related("~i")

    @property
    def similar_tos(self) -> tuple["Synset", ...]:
        return self._related("&")

    @property
    def also_sees(self) -> tuple["Synset", ...]:
        return self._related("^")

    @property
    def verb_groups(self) -> tuple["Synset", ...]:
        return self._related("$")

    @property
    def attributes(self) -> tuple["Synset", ...]:
        return self._related("=")

    @property
    def holonyms(self) -> tuple["Synset", ...]:
        """What it is a member, part or substance of."""
        return self._related("#m", "#p", "#s")

    @property
    def entailments(self) -> tuple["Synset", ...]:
        return self._related("*")

    @property
    def causes(self) -> tuple["Synset", ...]:
        return self._related(">")

    @lazy
    def ancestors(self) -> Mapping["Synset", int]:
        """The fewest links up to each ancestor, nearest first. It is its own, at 0."""
        distances, waiting = {self: 0}, deque([self])
        while waiting:
            child = waiting.popleft()
            for parent in child.parents:
                if parent not in distances:
                    distances[parent] = distances[child] + 1
                    waiting.append(parent)
        return distances

    @lazy
    def max_depth(self) -> int:
        """Links on its longest path to a root."""
        # Princeton's files hold one cycle, between two verbs.
        above = [parent for parent in self.parents if self not in parent.ancestors]
        return max((parent.max_depth + 1 for parent in above), default=0)

    def _related(self, *symbols: str) -> tuple["Synset", ...]:
        return tuple(target for target, _ in self._pointers(symbols, source=0))

    def _pointers(self, symbols: tuple[str, ...], source: int) -> list[tuple["Synset", int]]:
        """Targets and their lemma numbers. Lemmas count from 1; 0 is the whole synset."""
        names, kinds = lines("pointer_symbols"), numbers("pointer_kind")
        sources = numbers("pointer_from")
        return [
            (_synset(numbers("pointer_synset")[row]), numbers("pointer_to")[row])
            for row in rows("pointer", self.index)
            if sources[row] == source and names[kinds[row]] in symbols
        ]

    def __hash__(self) -> int:
        return self.index

    def __reduce__(self) -> tuple[object, tuple[int]]:
        return _synset, (self.index,)

    def __repr__(self) -> str:
        return f"<Synset {self.name}>"


@dataclass(frozen=True, order=True, repr=False)
class Lemma:
    """One word in one meaning."""

    synset: Synset
    place: int

    @property
    def name(self) -> str:
        return self.synset.lemma_names[self.place]

    @property
    def count(self) -> int:
        """How often this sense was tagged in WordNet's concordance."""
        return numbers("lemma_count")[rows("lemma", self.synset.index)[self.place]]

    @lazy
    def antonyms(self) -> tuple["Lemma", ...]:
        return self._related("!")

    @lazy
    def derivations(self) -> tuple["Lemma", ...]:
        """Derivationally related forms."""
        return self._related("+")

    @lazy
    def pertainyms(self) -> tuple["Lemma", ...]:
        """An adjective's noun, or an adverb's adjective."""
        return self._related("\\")

    @property
    def also_sees(self) -> tuple["Lemma", ...]:
        return self._related("^")

    def _related(self, symbol: str) -> tuple["Lemma", ...]:
        pointers = self.synset._pointers((symbol,), source=self.place + 1)
        return tuple(target.lemmas[number - 1] for target, number in pointers)

    def __repr__(self) -> str:
        return f"<Lemma {self.synset.name}.{self.name}>"


@lru_cache(_CACHED_WORDS)
def base_forms(word: str, pos: str | None = None) -> tuple[str, ...]:
    """Every listed form that the word may be an inflection of, itself first."""
    if pos is None:
        return tuple(dict.fromkeys(f for each in PARTS_OF_SPEECH for f in base_forms(word, each)))
    word = word.lower().replace(" ", "_")
    forms = _exceptions(pos).get(word) or [
        word.removesuffix(suffix) + ending
        for suffix, ending in _DETACHMENTS[pos]
        if word.endswith(suffix)
    ]
    return tuple(form for form in dict.fromkeys([word, *forms]) if _listed(form, pos))


def morphy(word: str, pos: str | None = None) -> str | None:
    """The first of `base_forms`, if any."""
    return next(iter(base_forms(word, pos)), None)


@lru_cache(_CACHED_WORDS)
def senses(word: str, pos: str | None = None) -> tuple[Lemma, ...]:
    """The lemmas of all the word's base forms, each form's commonest sense first."""
    if pos is None:
        return tuple(lemma for each in PARTS_OF_SPEECH for lemma in senses(word, each))
    return tuple(
        lemma
        for form in base_forms(word, pos)
        for meaning in _listed(form, pos)
        for lemma in meaning.lemmas
        if lemma.name.lower() == form
    )


@lru_cache(_CACHED_WORDS)
def synsets(word: str, pos: str | None = None) -> tuple[Synset, ...]:
    """The synsets of `senses`, in order, each once."""
    return tuple(dict.fromkeys(lemma.synset for lemma in senses(word, pos)))


def synset(name: str) -> Synset:
    """The synset named like "animal.n.01". Raises KeyError if there is none."""
    word, pos, number = name.lower().rsplit(".", 2)
    listed = _numbered(word, pos)
    if not 1 <= int(number) <= len(listed):
        raise KeyError(name)
    return listed[int(number) - 1]


def all_synsets(pos: str | None = None) -> list[Synset]:
    types = lines("synset_type")
    wanted = {ADJECTIVE: "as", None: "nvasr"}.get(pos, str(pos))
    return [_synset(index) for index in range(len(types)) if types[index] in wanted]


def lowest_common_hypernyms(a: Synset, b: Synset) -> list[Synset]:
    """The shared ancestors of greatest `max_depth`, by name. A synset is its own ancestor."""
    shared = a.ancestors.keys() & b.ancestors.keys()
    deepest = max((ancestor.max_depth for ancestor in shared), default=0)
    return sorted((s for s in shared if s.max_depth == deepest), key=lambda s: s.name)


def path_similarity(a: Synset, b: Synset, *, simulate_root: bool = True) -> float | None:
    """1 / (1 + links on the shortest path through a shared ancestor); None without one.

    Only nouns share a root. `simulate_root` adds one above all the others, as NLTK does.
    """
    up_a, up_b = a.ancestors, b.ancestors
    paths = [up_a[shared] + up_b[shared] for shared in up_a.keys() & up_b.keys()]
    if simulate_root and not a.pos == b.pos == NOUN:
        paths.append(max(up_a.values()) + max(up_b.values()) + 2)
    return 1 / (1 + min(paths)) if paths else None


@cache
def _synset(index: int) -> Synset:
    return Synset(index)


@lru_cache(_CACHED_WORDS)
def _listed(form: str, pos: str) -> tuple[Synset, ...]:
    """The index entry of exactly this form."""
    words = lines("words")
    place = bisect_left(words, form)
    if place == len(words) or words[place] != form:
        return ()
    found = (_synset(numbers("sense_synset")[row]) for row in rows("sense", place))
    return tuple(meaning for meaning in found if meaning.pos == pos)


def _numbered(form: str, kind: str) -> list[Synset]:
    """In NLTK's names, a satellite ("s") is numbered among satellites only."""
    return [s for s in _listed(form, kind.replace("s", ADJECTIVE)) if kind != "s" or s.is_satellite]


@cache
def _exceptions(pos: str) -> dict[str, list[str]]:
    table = lines(f"exceptions_{pos}")
    return {word: forms for word, *forms in (table[row].split() for row in range(len(table)))}
