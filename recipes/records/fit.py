"""The examples that the scorer of records learns from, and the three regressions."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from recipes.records.generated import Maker
from recipes.records.tables import FOLDERS, Tables, public_tables
from samesense.compare.policy import Policy
from samesense.evaluation.sts import sts_year
from samesense.jobs.columns import Column, recognised
from samesense.jobs.inputs import record_of
from samesense.jobs.records import INPUTS, Linker, Pairs
from samesense.models.logistic import chance_of
from samesense.models.records import LEADS, Floats, Weights, leads, log_odds
from samesense.text.fields import TRAITS, traits_of

GENERATED = ("people", "businesses", "price lists")
DOMAINS = (*FOLDERS, *GENERATED)

#: A domain counts as this many left rows at most, so that none drowns the others.
_ROWS_PER_DOMAIN = 2_000
_PENALTY = 3e-4
_SMALL_TABLES = 250


class Examples(NamedTuple):
    """The candidate pairs of two tables, and which are matches."""

    pairs: Pairs
    answers: NDArray[np.bool_]


def training_tables(domain: str) -> Iterator[Tables]:
    """A domain as separate columns and joined, and for generated ones as small tables too."""
    if domain in FOLDERS:
        tables = public_tables(domain)
        yield tables
        if len(tables.headings) > 1:
            yield tables.labelled().joined()
        if domain in ("amazon-google", "walmart-amazon"):
            yield tables.labelled().only([0])
        return
    maker = Maker(seed=0)
    yield maker.tables(domain, 1_000, noise=0.12)
    yield maker.tables(domain, 700, noise=0.12).joined()
    rng = maker.rng
    for _ in range(_SMALL_TABLES):
        count, noise = rng.choice([2, 2, 3, 5, 8, 12, 20, 60]), rng.choice([0.03, 0.1, 0.2])
        tables = maker.tables(domain, count, noise, repeats=rng.choice([0, 0, 0.5]))
        name = tables.headings.index("item" if domain == "price lists" else "name")
        kept = [at for at in range(len(tables.headings)) if at == name or rng.random() < 0.6]
        tables = tables.only(rng.sample(kept, len(kept)) if rng.random() < 0.2 else kept)
        yield tables.joined() if rng.random() < 0.35 else tables


def examples_of(tables: Tables) -> Examples:
    left, right = (
        [record_of(row) or "\t" * (len(row) - 1) for row in s] for s in (tables.left, tables.right)
    )
    found = recognised([tables.left, tables.right], tables.headings, [None] * len(tables.headings))
    columns = [Column(name, "name" if holds == "sentence" else holds) for name, holds in found]
    linker = Linker(left + right, len(left), columns, Policy())
    pairs = linker.pairs(linker.candidates(2))
    things = np.array([*tables.left_things, *tables.right_things])
    return Examples(pairs, things[pairs.left] == things[pairs.right])


def fit_pairs(domains: Mapping[str, Sequence[Examples]]) -> tuple[Weights, Weights]:
    """The weights of a pair's features, and of its leads over other pairs."""
    every = [each for own in domains.values() for each in own]
    answers = np.concatenate([each.answers for each in every])
    counts = np.concatenate([_counts(own) for own in domains.values()])
    signs = {name: 1 if at < INPUTS.index("least_left") else -1 for at, name in enumerate(INPUTS)}
    pair = _logistic(np.vstack([each.pairs.features for each in every]), answers, counts, signs)
    context = [leads(log_odds(pair, p.features), p.left, p.right) for p, _ in every]
    return pair, _logistic(np.vstack(context), answers, counts, dict.fromkeys(LEADS, 1))


def _counts(examples: Sequence[Examples]) -> Floats:
    rows = sum(len(set(each.pairs.left)) for each in examples)
    return np.full(sum(len(each.answers) for each in examples), min(1, _ROWS_PER_DOMAIN / rows))


def fit_column() -> Weights:
    """From columns of 1 to 30 cells, of sentences and of names."""
    maker = Maker(seed=0)
    rng = maker.rng
    sets = [each for year in range(2012, 2016) for each in sts_year(year, "test")]
    sentences = [[row[1] for row in each.rows] for each in sets]
    sentences += [[text.rstrip(".?!") for text in own] for own in sentences]
    sentences += [
        [maker.subject(kind) for _ in range(200)] for kind in [*range(Maker.SUBJECTS)] * 2
    ]
    names = []
    for domain in DOMAINS:
        tables = public_tables(domain) if domain in FOLDERS else maker.tables(domain, 300, 0.1)
        # Songs and albums are often named with sentences.
        count = 0 if domain == "itunes-amazon" else min(2, len(tables.headings))
        views = [tables.joined(), *(tables.only([at]) for at in range(count))]
        if domain == "price lists":
            views += [tables.only(columns).joined() for columns in ([0, 1], [0, 1, 2], [0, 2])]
        names += [[row[0] for row in view.left if row[0]] for view in views]
    features, answers = [], []
    for answer, columns in enumerate([names, sentences]):
        for cells in columns:
            traits = [traits_of(record_of([cell])) for cell in rng.choices(cells, k=150)]
            sizes = rng.choices([1, 2, 3, 5, 10, 30], k=6_000 // len(columns))
            features += [np.mean(rng.sample(traits, size), axis=0) for size in sizes]
            answers += [bool(answer)] * len(sizes)
    return _logistic(np.array(features), np.array(answers), np.ones(len(answers)), TRAITS)


def _logistic(
    features: Floats, answers: NDArray[np.bool_], counts: Floats, signs: Mapping[str, int]
) -> Weights:
    """Each weight keeps its sign, so that a quirk of one set can't make a difference count as
    agreement in another."""
    mean, scale = features.mean(0), features.std(0).clip(0.1)
    inputs = np.column_stack([(features - mean) / scale, np.ones(len(features))])
    shares, penalty = counts / counts.sum(), np.r_[np.full(len(signs), _PENALTY), 0]

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = inputs @ weights
        value = shares @ (np.logaddexp(0, odds) - answers * odds) + penalty @ weights**2 / 2
        return value, (shares * (chance_of(odds) - answers)) @ inputs + penalty * weights

    bounds = [(0 if sign > 0 else None, 0 if sign < 0 else None) for sign in [*signs.values(), 0]]
    *slopes, bias = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    plain = np.array(slopes) / scale
    values = np.r_[plain, bias - plain @ mean].round(4).tolist()
    return dict(zip([*signs, "bias"], values, strict=True))
