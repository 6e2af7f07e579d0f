"""What the aligner knows of single words: their kind, their paraphrases, and how alike two are."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from samesense.errors import ResourceError
from samesense.papers.common.syntax import Token
from samesense.papers.common.words import STOP_WORDS, stems
from samesense.progress import log
from samesense.resources.datasets import data_file
from samesense.resources.locations import home

#: The name of the list in a saved model, and of the user's own in SAMESENSE_HOME.
PARAPHRASES_FILE = "paraphrases.tsv"
_PPDB = "ppdb/ppdb-1.0-xxxl-lexical.tsv"
# Word similarities, as Sultan et al. 2014 set them.
IDENTICAL, PARAPHRASE = 1.0, 0.9
# Ours, for words that are linked only because their contexts agree.
RELATED = 0.7

# What tokenisers leave of contractions, and the Penn Treebank's spellings of brackets.
_CLITICS = frozenset(["n't", "'s", "'d", "'ll", "'re", "'ve", "'m"])
_CLIPPED_MODALS = frozenset(["ca", "wo", "sha"])
_BRACKETS = frozenset(["-lrb-", "-rrb-", "-lsb-", "-rsb-", "-lcb-", "-rcb-"])
_SPELLINGS = {"an": "a", "%": "percent", "&": "and"}
_IGNORED_MARKS = str.maketrans("", "", ".-,")


class Paraphrases:
    """Made from lines of `word TAB word`. A model saves `content`, so it needs no download."""

    def __init__(self, content: bytes, source: str = "The paraphrase list") -> None:
        self.content = content
        self._partners = _read(content, source)

    def of(self, word: str) -> tuple[str, ...]:
        """The paraphrases of a lower-case word, whichever way round they were listed."""
        return self._partners.get(word, ())


def default_paraphrases() -> Paraphrases:
    """The user's own list if there is one, else PPDB."""
    path = home() / PARAPHRASES_FILE
    if path.is_file():
        log.info("Aligning by the paraphrases in %s instead of PPDB", path)
        return Paraphrases(path.read_bytes(), str(path))
    return Paraphrases(data_file(_PPDB).read_bytes())


@lru_cache(2)
def _read(content: bytes, source: str) -> dict[str, tuple[str, ...]]:
    try:
        text = content.decode("utf-8-sig").lower()
    except UnicodeDecodeError as error:
        raise ResourceError(f"{source} isn't UTF-8 text. Save it as UTF-8.") from error
    partners: dict[str, list[str]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        words = line.rstrip("\r").split("\t")
        if len(words) == 2:
            partners.setdefault(words[0], []).append(words[1])
            partners.setdefault(words[1], []).append(words[0])
        elif line.strip():
            raise ResourceError(f"{source}, line {number}: write two words with a tab between.")
    return {word: tuple(others) for word, others in partners.items()}


def is_punctuation(token: Token) -> bool:
    return _is_mark(token.text)


def is_content(token: Token) -> bool:
    """Neither a stop word nor punctuation."""
    word = token.text.lower()
    clipped = word in _CLIPPED_MODALS and token.tag == "MD"
    return not (word in STOP_WORDS or word in _CLITICS or clipped or _is_mark(word))


class _Form(NamedTuple):
    word: str
    # Forms that share any key are the same word.
    keys: tuple[str, ...]
    is_number: bool


def similarities(
    a: Sequence[Token], b: Sequence[Token], paraphrases: Paraphrases
) -> dict[tuple[int, int], float]:
    """Every non-zero word similarity, by (index in a, index in b).

    It is the larger of the surface forms' and the lemmas' values.
    """
    content_a, content_b = [is_content(t) for t in a], [is_content(t) for t in b]
    found: dict[tuple[int, int], float] = {}
    for attribute in ("text", "lemma"):
        forms_b = [_word_form(getattr(token, attribute)) for token in b]
        by_key, by_word = defaultdict(list), defaultdict(list)
        for j, form in enumerate(forms_b):
            for key in form.keys:
                by_key[key].append(j)
            if not _is_mark(form.word):
                by_word[form.word].append(j)
        for i, token in enumerate(a):
            form = _word_form(getattr(token, attribute))
            if not _is_mark(form.word):
                for word in by_word.keys() & paraphrases.of(form.word):
                    for j in by_word[word]:
                        both_numbers = form.is_number and forms_b[j].is_number
                        if content_a[i] == content_b[j] and not both_numbers:
                            found.setdefault((i, j), PARAPHRASE)
            found |= {(i, j): IDENTICAL for key in form.keys for j in by_key.get(key, ())}
    return dict(sorted(found.items()))


def same_word(a: str, b: str) -> bool:
    return not set(_word_form(a).keys).isdisjoint(_word_form(b).keys)


@lru_cache(1 << 16)
def _word_form(text: str) -> _Form:
    word = text.lower()
    if _is_mark(word) or word in _SPELLINGS:
        return _Form(word, (_SPELLINGS.get(word, word),), is_number=False)
    bare = word.translate(_IGNORED_MARKS)
    if bare.isdigit():
        # Sultan drops the full stops here too, which makes 2.5 the same as 25.
        return _Form(word, (word.replace(",", ""),), is_number=True)
    return _Form(word, (bare, f"stem {stems([word])[0]}"), is_number=False)


@lru_cache(1 << 16)
def _is_mark(text: str) -> bool:
    return text.lower() in _BRACKETS or not any(map(str.isalnum, text))
