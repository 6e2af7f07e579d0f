"""Reuters, Brown and web text as plain English, from NLTK's files."""

import html
import re
from collections.abc import Iterator
from importlib.resources.abc import Traversable

from samesense.resources.nltk_data import BROWN, REUTERS, WEB_TEXT, nltk_item

_BROWN_FILE = re.compile(r"c[a-r]\d\d")
_SPACE_BEFORE_CLOSER = re.compile(r" (?=[.,;:?!)\]]|'')")
_SPACE_AFTER_OPENER = re.compile(r"(?:(?<=[(\[])|(?<=``)) ")
_DOUBLED_MARK = re.compile(r"([;?!])\1")
_SPEAKER = re.compile(r"^[^:.!?]{1,40}: ")
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?]) (?=[A-Z])")


def reuters_documents() -> list[str]:
    """The 10,788 news stories of Reuters-21578 (ApteMod), each with its headline."""
    return [" ".join(story.split()) for story in _reuters_stories()]


def reuters_sentences() -> list[str]:
    bodies = (" ".join(story.partition("\n")[2].split()) for story in _reuters_stories())
    return [sentence for body in bodies if body for sentence in _SENTENCE_END.split(body)]


def brown_documents() -> list[str]:
    """The Brown corpus's paragraphs."""
    return [" ".join(paragraph) for paragraph in _brown_paragraphs()]


def brown_sentences() -> list[str]:
    return [sentence for paragraph in _brown_paragraphs() for sentence in paragraph]


def web_text_documents() -> list[str]:
    """One for each forum post, review, advertisement or line of dialogue."""
    files = [file for file in _files(nltk_item(WEB_TEXT)) if file.name.endswith(".txt")]
    lines = (" ".join(line.split()) for file in files for line in _text(file).split("\n"))
    return [_SPEAKER.sub("", line) for line in lines if line]


def web_text_sentences() -> list[str]:
    return [sentence for line in web_text_documents() for sentence in _SENTENCE_END.split(line)]


def _files(folder: Traversable) -> list[Traversable]:
    return sorted(folder.iterdir(), key=lambda file: file.name)


def _text(file: Traversable) -> str:
    return file.read_bytes().decode("latin-1")


def _reuters_stories() -> Iterator[str]:
    folder = nltk_item(REUTERS)
    for part in ("training", "test"):
        yield from (html.unescape(_text(file)) for file in _files(folder / part))


def _brown_paragraphs() -> Iterator[list[str]]:
    for file in _files(nltk_item(BROWN)):
        if _BROWN_FILE.fullmatch(file.name):
            for block in re.split(r"\n\s*\n", _text(file)):
                if sentences := [_untagged(line) for line in block.split("\n") if line.strip()]:
                    yield sentences


def _untagged(line: str) -> str:
    text = " ".join(token.rpartition("/")[0] for token in line.split())
    text = _SPACE_AFTER_OPENER.sub("", _SPACE_BEFORE_CLOSER.sub("", text))
    # The corpus types these marks twice.
    return _DOUBLED_MARK.sub(r"\1", text).replace("``", '"').replace("''", '"')
