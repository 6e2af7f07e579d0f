"""Finding the column of gold scores, and reading its cells."""

import re

from samesense.io.tables.cells import NO_NUMBER_WORDS, cell_number
from samesense.io.tables.columns import asking, named_column, own_columns
from samesense.io.tables.header import ID_WORDS, name_words
from samesense.io.tables.table import Table

_SUREST_NAMES = {"gold", "gs", "human"}
# The earlier a name's group, the surer it is.
_LIKELY_NAMES = [
    {"score", "similarity", "sim", "relatedness", "rating"},
    {"label", "mark", "marks", "grade", "points"},
]
_JUDGEMENT_NAMES = {"duplicate", "paraphrase", "same", "similar", "match", "quality", "correct"}
_PREDICTION_NAMES = {"model", "system", "pred", "predicted", "prediction", "cos", "cosine"}
_ID_NAMES = ID_WORDS | {"year"}
_YES = "yes y true t same duplicate dup paraphrase match equivalent correct pass ✓ ✔ ✅".split()
_NO = """no n false f different mismatch incorrect wrong fail ✗ ✘ ❌ conflict related
    unrelated""".split()
_SHARE = re.compile(r"(?P<part>[^/%]+)(?:%|/(?P<whole>[^/]+))")
# The STS Benchmark's fields are genre, source, year, id, score, a and b.
_BENCHMARK_GOLD, _BENCHMARK_TEXTS = 4, (5, 6)
_TOP_OF_STS, _TOP_OF_ANY_SCALE = 5, 100


def gold_value(text: str) -> float | None:
    """A number; 1 and 0 for yes and no, however they are put; 80 for "80%" and "4/5"."""
    word = text.strip().casefold().removesuffix("\ufe0f")
    if word in _YES or word in _NO:
        return float(word in _YES)
    if (negated := re.fullmatch(r"no[nt]?[ _-](?:a |the )?(\w+)", word)) and negated[1] in _YES:
        return 0.0
    return gold_percentage(word) if "%" in word or "/" in word else cell_number(text)


def gold_percentage(text: str) -> float | None:
    """The percentage that a mark such as "80%" or "4/5" stands for."""
    if not (share := _SHARE.fullmatch(text.strip())):
        return None
    part, whole = cell_number(share["part"]), cell_number(share["whole"] or "100")
    return 100 * part / whole if part is not None and whole and 0 <= part <= whole else None


def marks_no_gold(text: str) -> bool:
    return text.strip().casefold() in NO_NUMBER_WORDS


def gold_column(table: Table, texts: tuple[int, int], wanted: str | None = None) -> int:
    """The column of gold scores: the one that is named, and otherwise the clear choice."""
    if wanted is not None:
        return named_column(table, wanted)
    if not table.has_header and texts == _BENCHMARK_TEXTS:
        return _BENCHMARK_GOLD
    samples = {index: each for index, each in own_columns(table).items() if index not in texts}
    numeric = {index: values for index, each in samples.items() if (values := _values(each))}
    if table.has_header:
        choices = _choices_by_name(table, numeric)
    else:
        choices = [
            [index for index, values in numeric.items() if not _are_ids(values)],
            [index for index, values in numeric.items() if max(values) <= _TOP_OF_STS],
            # An STS file may open with more unscored rows than the sample holds.
            [0] if texts == (1, 2) and not samples[0] else [],
        ]
    found = next((choice for choice in choices if choice), [])
    if len(found) == 1:
        return found[0]
    question = "it isn't clear which column holds the gold scores. Give --gold"
    if not numeric:
        question = "no column has gold scores, as numbers or yes and no. Add one, or give --gold"
    raise asking(table, question, found or list(numeric))


def _choices_by_name(table: Table, numeric: dict[int, list[float]]) -> list[list[int]]:
    names = {index: set(name_words(table.columns[index])) for index in numeric}
    # Agreement with another model's scores would pass for accuracy.
    rest = [index for index, words in names.items() if words and not words & _PREDICTION_NAMES]
    not_ids = [i for i in rest if "yes" in names[i] or not names[i] & _ID_NAMES]
    return [
        [index for index, words in names.items() if words & _SUREST_NAMES],
        *([index for index in rest if names[index] & likely] for likely in _LIKELY_NAMES),
        [index for index in not_ids if names[index] & _JUDGEMENT_NAMES],
        [index for index in not_ids if not _are_ids(numeric[index])],
    ]


def _values(sample: list[str]) -> list[float]:
    """The first rows' scores, or nothing if most of the cells are something else."""
    texts = [text for text in sample if not marks_no_gold(text)]
    values = [value for value in map(gold_value, texts) if value is not None]
    return values if len(values) > len(texts) / 2 else []


def _are_ids(values: list[float]) -> bool:
    counts_up = len(values) > 2 and values == [values[0] + step for step in range(len(values))]
    return counts_up or (max(values) > _TOP_OF_ANY_SCALE and all(v.is_integer() for v in values))
