"""WordNet 3.0, compiled into the package.

    >>> dog = synsets("dogs", NOUN)[0]
    >>> dog.name, dog.hypernyms[0].name
    ('dog.n.01', 'canine.n.02')

Look-ups ignore case, and a phrase may be written with spaces or underscores.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from samesense.lexicon.lazy import lazy
from samesense.lexicon.wordnet_tables import first_rows, lines, numbers, rows, small_numbers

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
_SUFFIXES = {pos: tuple(suffix for suffix, _ in rules) for pos, rules in _DETACHMENTS.items()}
_MOST_PHRASES = 1 << 12
_CACHED_WORDS = 1 << 16


@dataclass(frozen=True, order=True, repr=False)
class Synset:
    """One meaning, shared by its lemmas."""

    index: int

    @property
    def pos(self) -> str:
        """One of `PARTS_OF_SPEECH`. Satellites are adjectives."""
        return _parts_of_speech()[self.index]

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

    @property
    def hypernyms(self) -> tuple["Synset", ...]:
        return self._related("@")

    @property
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
    def verb_groups(self) -> tuple["Synset", ...]:
        return self._related("$")

    @property
    def holonyms(self) -> tuple["Synset", ...]:
        """What it is a member, part or substance of."""
        found = sorted(row for symbol in ("#m", "#p", "#s") for row in self._pointers(symbol, 0))
        return tuple(map(_target, found))

    @property
    def opposites(self) -> tuple["Synset", ...]:
        """The meanings of its lemmas' antonyms."""
        return tuple(map(_target, self._pointers("!")))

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

    def _related(self, symbol: str) -> tuple["Synset", ...]:
        return tuple(map(_target, self._pointers(symbol, 0)))

    def _pointers(self, symbol: str, source: int | None = None) -> list[int]:
        """Rows of the pointer tables. As a source, lemmas count from 1; 0 is the whole synset."""
        kinds, kind, starts, sources = _pointer_index(symbol)
        found, row, stop = [], starts[self.index] - 1, starts[self.index + 1]
        while (row := kinds.find(kind, row + 1, stop)) >= 0:
            if source is None or sources[row] == source:
                found.append(row)
        return found

    def __hash__(self) -> int:
        return self.index

    def __reduce__(self) -> tuple[object, tuple[int]]:
        return _synset, (self.index,)

    def __repr__(self) -> str:
        return f"<Synset {self.name}>"


@dataclass(frozen=True, order=True, repr=False, slots=True)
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
        return numbers("lemma_count")[first_rows("lemma")[self.synset.index] + self.place]

    @property
    def antonyms(self) -> tuple["Lemma", ...]:
        return self._related("!")

    @property
    def derivations(self) -> tuple["Lemma", ...]:
        """Derivationally related forms."""
        return self._related("+")

    @property
    def pertainyms(self) -> tuple["Lemma", ...]:
        """An adjective's noun, or an adverb's adjective."""
        return self._related("\\")

    def _related(self, symbol: str) -> tuple["Lemma", ...]:
        if not (found := self.synset._pointers(symbol, self.place + 1)):
            return ()
        return tuple([Lemma(_target(row), numbers("pointer_to")[row] - 1) for row in found])

    def __repr__(self) -> str:
        return f"<Lemma {self.synset.name}.{self.name}>"


@lru_cache(_CACHED_WORDS)
def base_forms(word: str, pos: str | None = None) -> tuple[str, ...]:
    """Every listed form that the word may be an inflection of, itself first."""
    return tuple(dict.fromkeys([form for form, _ in _entries(word, pos)]))


def morphy(word: str, pos: str | None = None) -> str | None:
    """The first of `base_forms`, if any."""
    return next(iter(base_forms(word, pos)), None)


@lru_cache(_CACHED_WORDS)
def senses(word: str, pos: str | None = None) -> tuple[Lemma, ...]:
    """The lemmas of all the word's base forms, each form's commonest sense first."""
    return tuple([lemma for entry in _entries(word, pos) for lemma in _lemmas(*entry)])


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


@cache
def _synset(index: int) -> Synset:
    return Synset(index)


def _target(pointer: int) -> Synset:
    return _synset(numbers("pointer_synset")[pointer])


@cache
def _pointer_index(symbol: str) -> tuple[bytes, int, Sequence[int], Sequence[int]]:
    """Each pointer's kind, this symbol's kind, each synset's first pointer, and each source."""
    kind = lines("pointer_symbols").index(symbol)
    return small_numbers("pointer_kind"), kind, first_rows("pointer"), numbers("pointer_from")


def _listed(form: str, pos: str) -> Iterator[Synset]:
    return map(_synset, _synset_numbers(form).get(pos, ()))


@lru_cache(_CACHED_WORDS)
def _lemmas(form: str, pos: str) -> list[Lemma]:
    return [
        Lemma(meaning, place)
        for meaning in _listed(form, pos)
        for place, name in enumerate(meaning.lemma_names)
        if name.lower() == form
    ]


def _numbered(form: str, kind: str) -> list[Synset]:
    """In NLTK's names, a satellite ("s") is numbered among satellites only."""
    return [s for s in _listed(form, kind.replace("s", ADJECTIVE)) if kind != "s" or s.is_satellite]


@lru_cache(_CACHED_WORDS)
def _entries(word: str, pos: str | None) -> tuple[tuple[str, str], ...]:
    """Each listed form that the word may be an inflection of, with its part of speech."""
    word = word.lower().replace(" ", "_")
    found = []
    for each in PARTS_OF_SPEECH if pos is None else (pos,):
        forms = _exceptions(each).get(word, [])
        if not forms and word.endswith(_SUFFIXES[each]):
            rules = _DETACHMENTS[each]
            forms = [word.removesuffix(old) + new for old, new in rules if word.endswith(old)]
        for form in (word, *forms):
            if each in _synset_numbers(form):
                found.append((form, each))
    return tuple(dict.fromkeys(found))


@lru_cache(_CACHED_WORDS)
def _synset_numbers(form: str) -> Mapping[str, tuple[int, ...]]:
    """The numbers of the synsets of exactly this form, by part of speech."""
    parts = _parts_of_speech()
    found: dict[str, tuple[int, ...]] = {}
    if (place := _place_of(form)) is not None:
        owned = rows("sense", place)
        for index in numbers("sense_synset")[owned.start : owned.stop]:
            found[parts[index]] = (*found.get(parts[index], ()), index)
    return found


@lru_cache(_CACHED_WORDS)
def is_listed(form: str) -> bool:
    return _place_of(form) is not None


def second_words(first: str) -> list[str]:
    """The second word of each listed phrase that opens with this one."""
    words = lines("words")
    start = bisect_left(words, f"{first}_")
    # "`" sorts just after "_".
    stop = bisect_left(words, f"{first}`", start, min(len(words), start + _MOST_PHRASES))
    return [phrase.split("_")[1] for phrase in words[start:stop]]


def _place_of(form: str) -> int | None:
    words = lines("words")
    place = bisect_left(words, form)
    return place if place < len(words) and words[place] == form else None


@cache
def _parts_of_speech() -> str:
    """A letter for each synset."""
    return "".join(lines("synset_type")).replace("s", ADJECTIVE)


@cache
def _exceptions(pos: str) -> dict[str, list[str]]:
    table = lines(f"exceptions_{pos}")
    return {word: forms for word, *forms in (table[row].split() for row in range(len(table)))}


def lowest_common_hypernyms(a: Synset, b: Synset) -> list[Synset]:
    """The shared ancestors of greatest `max_depth`, by name. A synset is its own ancestor."""
    shared = a.ancestors.keys() & b.ancestors.keys()
    deepest = max((ancestor.max_depth for ancestor in shared), default=0)
    return sorted((s for s in shared if s.max_depth == deepest), key=lambda s: s.name)


def path_similarity(a: Synset, b: Synset) -> float:
    """1 / (1 + links on the shortest path through a shared ancestor); 0 without one."""
    return _closeness(a.ancestors, b.ancestors)


def best_path_similarity(x: str, y: str) -> float:
    """The best `path_similarity` over all senses of two words."""
    return _closeness(_nearest_ancestors(x), _nearest_ancestors(y))


def _closeness(up_a: Mapping[Synset, int], up_b: Mapping[Synset, int]) -> float:
    paths = [up_a[shared] + up_b[shared] for shared in up_a.keys() & up_b.keys()]
    return 1 / (1 + min(paths)) if paths else 0.0


@lru_cache(1 << 14)
def _nearest_ancestors(word: str) -> dict[Synset, int]:
    """The fewest links from any of the word's senses, which spares comparing them in pairs."""
    nearest: dict[Synset, int] = {}
    for synset in synsets(word):
        for ancestor, links in synset.ancestors.items():
            nearest[ancestor] = min(links, nearest.get(ancestor, links))
    return nearest
