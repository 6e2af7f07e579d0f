"""Checking what callers pass to a model."""

from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cache

from samesense.errors import InputError, InputTypeError, SamesenseWarning
from samesense.extras import has_extra, install_command
from samesense.text.language import looks_english
from samesense.text.normalise import is_blank, normalise

MAX_TEXT_CHARACTERS = 200_000

Pair = tuple[str, str]


def checked_text(text: object, label: str) -> str:
    text = checked_str(text, label, "Convert it, or leave out pairs with a missing text.")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise too_long(label, MAX_TEXT_CHARACTERS, "characters", len(text))
    return text


def checked_str(text: object, label: str, remedy: str) -> str:
    if not isinstance(text, str):
        raise InputTypeError(f"{label} must be a str, not {type(text).__name__}. {remedy}")
    return text


def too_long(label: str, limit: int, unit: str, count: int | None = None) -> InputError:
    """`count` is left out where the reading stopped at the limit."""
    size = f"{count:,} {unit}, and" if count else f"too many {unit}:"
    return InputError(f"{label} has {size} the limit is {limit:,}. Compare it in parts.")


def checked_pair(a: object, b: object) -> Pair:
    return checked_text(a, "Text a"), checked_text(b, "Text b")


def checked_pairs(pairs: object, surplus: tuple[object, ...] = ()) -> Iterator[Pair]:
    """Check the argument now, and each pair as it is consumed."""
    if surplus or isinstance(pairs, str | bytes | Mapping) or not isinstance(pairs, Iterable):
        raise InputTypeError(
            "Give one iterable of (a, b) pairs: [(a, b)] for two texts, "
            "or zip(left, right, strict=True) for two lists."
        )
    return (_checked_item(item, index) for index, item in enumerate(pairs))


def _checked_item(item: object, index: int) -> Pair:
    if type(item) is tuple and len(item) == 2:
        a, b = item
        if type(a) is type(b) is str and len(a) + len(b) <= MAX_TEXT_CHARACTERS:
            return a, b
    remedy = "For two lists, give zip(left, right, strict=True)."
    if isinstance(item, str | bytes | Mapping | Set) or not isinstance(item, Iterable):
        raise InputTypeError(
            f"pairs[{index}] must be an (a, b) pair, not {type(item).__name__}. {remedy}"
        )
    texts = tuple(item)
    if len(texts) != 2:
        raise InputError(f"pairs[{index}] has {len(texts)} items, not 2. {remedy}")
    a, b = (checked_text(text, f"pairs[{index}][{side}]") for side, text in enumerate(texts))
    return a, b


def checked_languages(given: object) -> tuple[str, ...]:
    """Each code once, in the form "de" or "es-MX". A str may hold several, with commas."""
    if given is None:
        return ()
    from babel import Locale, UnknownLocaleError

    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    codes = []
    for item in items:
        for code in checked_str(item, "language", 'Give a code such as "de".').split(","):
            try:
                codes.append(str(Locale.parse(code.strip().replace("-", "_"))).replace("_", "-"))
            except (UnknownLocaleError, ValueError) as error:
                raise InputError(
                    f"There is no language {code[:40]!r}. Give a code such as de, ja or es-MX."
                ) from error
    return tuple(sorted(set(codes)))


def pair_warning(a: str, b: str, *, any_language: bool = False) -> SamesenseWarning | None:
    """Why a pair's score can't be trusted, if there is a reason."""
    if is_blank(a) or is_blank(b):
        return SamesenseWarning("A text is blank, so the score is 0.", "blank")
    if any_language or a == b or (looks_english(a) and looks_english(b)):
        return None
    message = f"A text doesn't look like English, so the score means little. {language_remedy()}"
    return SamesenseWarning(message, "not_english") if normalise(a) != normalise(b) else None


@cache
def language_remedy() -> str:
    """What to do about text that isn't English."""
    remedy = 'Use --model multilingual (in Python, model="multilingual")'
    if has_extra("multilingual"):
        return f"{remedy}."
    return f"{remedy}, after running: {install_command('multilingual')}"
