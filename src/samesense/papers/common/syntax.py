"""A parsed text as plain data, with the collapsed Stanford relations that both papers use."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

NO_HEAD = -1
_RENAMED = {
    "compound": "nn",
    "nmod": "nn",
    "nummod": "num",
    "relcl": "rcmod",
    "dative": "iobj",
    "oprd": "xcomp",
    "attr": "nsubj",  # Only "there is X" keeps this label once copulas are turned round.
    "intj": "discourse",
    "meta": "dep",
}
_PREPOSITIONS = ("prep", "agent", "dative")
_OBJECTS = ("pobj", "pcomp")
_SUBJECTS = ("nsubj", "nsubjpass")
_RELATIVE_TAGS = ("WDT", "WP")


@dataclass(frozen=True, slots=True)
class Token:
    index: int
    text: str
    start: int
    end: int
    # Lower case.
    lemma: str
    # Penn Treebank ("NNS") and universal ("NOUN") parts of speech.
    tag: str
    pos: str
    # An OntoNotes type such as "PERSON", or "" outside any entity.
    entity: str
    # The governor's index (NO_HEAD at a root), and spaCy's own, uncollapsed label.
    head: int
    label: str


@dataclass(frozen=True, slots=True)
class Phrase:
    """Tokens `start` up to, but without, `end`. The label is an entity's type, or "NP"."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Arc:
    """A collapsed Stanford dependency, such as prep_in, between two token indices."""

    label: str
    head: int
    dependent: int


@dataclass(frozen=True, slots=True)
class Parse:
    text: str
    tokens: tuple[Token, ...]
    entities: tuple[Phrase, ...]
    noun_chunks: tuple[Phrase, ...]
    # Without arcs to the root, to punctuation, or to words folded into a label.
    arcs: tuple[Arc, ...]

    @property
    def roots(self) -> list[int]:
        """One for each sentence that the parser saw."""
        return [token.index for token in self.tokens if token.head == NO_HEAD]

    @property
    def spans(self) -> list[tuple[int, int]]:
        return [(token.start, token.end) for token in self.tokens]

    def text_of(self, phrase: Phrase) -> str:
        return self.text[self.tokens[phrase.start].start : self.tokens[phrase.end - 1].end]


def collapsed_arcs(tokens: Sequence[Token]) -> tuple[Arc, ...]:
    tree = _Tree(tokens)
    arcs = dict.fromkeys(arc for token in tokens for arc in tree.arcs_to(token))
    return tuple(arc for arc in arcs if arc.head not in (NO_HEAD, arc.dependent))


class _Tree:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.heads = [token.head for token in tokens]
        self.labels = [token.label for token in tokens]
        for token in tokens:
            if token.lemma == "be":
                self._promote_predicate(token.index)

    def children(self, head: int, *labels: str) -> list[int]:
        return [i for i, h in enumerate(self.heads) if h == head and self.labels[i] in labels]

    def _promote_predicate(self, copula: int) -> None:
        """In "the sky is blue", Stanford makes "blue" govern both "sky" and "is"."""
        predicates = self.children(copula, "acomp", "attr")
        if not predicates or self.children(copula, "expl"):
            return
        predicate = predicates[-1]
        self.heads = [predicate if head == copula else head for head in self.heads]
        self.heads[predicate], self.labels[predicate] = self.heads[copula], self.labels[copula]
        self.heads[copula], self.labels[copula] = predicate, "cop"

    def arcs_to(self, token: Token) -> Iterator[Arc]:
        index, head, label = token.index, self.heads[token.index], self.labels[token.index]
        if head == NO_HEAD or label in ("punct", "case") or self._is_folded(index):
            return
        if label in _OBJECTS and self._is_folded(head):
            yield self._through_preposition(index)
        elif label == "conj":
            yield self._to_first_conjunct(index)
        else:
            yield Arc(self._stanford_label(token), head, index)
        if label == "xcomp":
            controllers = self.children(head, "dobj") or self.children(head, *_SUBJECTS)
            yield from (Arc("xsubj", index, controller) for controller in controllers)

    def _is_folded(self, index: int) -> bool:
        """Whether a preposition or conjunction becomes part of a label."""
        label = self.labels[index]
        if label == "cc":
            return bool(self.children(self.heads[index], "conj"))
        if label in _PREPOSITIONS or (label == "conj" and self.tokens[index].pos == "ADP"):
            return bool(self.children(index, *_OBJECTS)) or any(
                self.tokens[index].pos == "ADP" and self._is_folded(child)
                for child in self.children(index, "prep")
            )
        return False

    def _through_preposition(self, index: int) -> Arc:
        preposition = self.heads[index]
        words, governor = [self.tokens[preposition].text.lower()], self.heads[preposition]
        link = preposition
        while governor != NO_HEAD and self._is_folded(governor):
            if self.labels[link] == "prep" and governor == link - 1:  # "out of"
                words.insert(0, self.tokens[governor].text.lower())
            link, governor = governor, self.heads[governor]
        if self.labels[preposition] == "agent":
            return Arc("agent", governor, index)
        kind = "prep" if self.labels[index] == "pobj" else "prepc"
        return Arc("_".join([kind, *words]), governor, index)

    def _to_first_conjunct(self, index: int) -> Arc:
        # spaCy chains "a, b and c" as a -> b -> c, and hangs "and" on b.
        first, chain = self.heads[index], [self.heads[index], index]
        while self.labels[first] == "conj" and self.heads[first] != NO_HEAD:
            first = self.heads[first]
        while later := self.children(chain[-1], "conj"):
            chain.append(later[0])
        words = [self.tokens[cc].text.lower() for i in chain for cc in self.children(i, "cc")]
        return Arc(f"conj_{words[0].replace('&', 'and')}" if words else "conj", first, index)

    def _stanford_label(self, token: Token) -> str:
        label, head = self.labels[token.index], self.heads[token.index]
        infinitive = any(self.tokens[i].tag == "TO" for i in self.children(token.index, "aux"))
        if label == "acl":
            if infinitive:
                return "infmod"
            return "partmod" if token.tag in ("VBG", "VBN") else "ccomp"
        if label == "advcl" and infinitive:
            return "purpcl"
        if label == "npadvmod" and token.entity in ("DATE", "TIME"):
            return "tmod"
        if label == "dobj" and token.tag in _RELATIVE_TAGS and self.labels[head] == "relcl":
            return "rel"
        return _RENAMED.get(label, label)
