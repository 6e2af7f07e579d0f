"""A parsed text as plain data, so that nothing but the parser itself depends on spaCy."""

from dataclasses import dataclass

NO_HEAD = -1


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
