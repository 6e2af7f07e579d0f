"""Word pairs that may stand for each other: lexical PPDB, or the user's own list."""

from functools import lru_cache

from samesense.errors import ResourceError
from samesense.progress import log
from samesense.resources.datasets import data_file
from samesense.resources.locations import home

#: The name of the list in a saved model, and of the user's own in SAMESENSE_HOME.
PARAPHRASES_FILE = "paraphrases.tsv"
_PPDB = "ppdb/ppdb-1.0-xxxl-lexical.tsv"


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
