"""`samesense reproduce`: train a paper's models, and print its tables."""

import textwrap
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from samesense.cli.options import add_json_option, add_seed_option
from samesense.cli.terminal import fixed, note, print_json, print_table
from samesense.errors import InputError
from samesense.extras import require_extra
from samesense.papers.common.tables import PaperTable, Reproduction
from samesense.resources.locations import home

_CORPUS = "UTF-8 text: a file with a document on each line, or a folder with one in each file"
_NOTE_WIDTH = 100


def add_arguments(parser: ArgumentParser) -> None:
    papers = parser.add_subparsers(dest="paper", metavar="PAPER", required=True)
    for name, add_options, summary in (
        ("samsung", _add_samsung, "Rychalska et al. 2016: autoencoder, aligner and ensemble"),
        ("sopa", _add_sopa, "Lithgow et al. 2016: 23 measures under a random forest"),
    ):
        paper = papers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        add_options(paper)
        add_json_option(paper)


def run(arguments: Namespace) -> int:
    result = _samsung(arguments) if arguments.paper == "samsung" else _sopa(arguments)
    if arguments.json:
        print_json(result.to_dict())
    else:
        print_paper_tables(result.tables)
    if result.figures:
        note(f"Figures: {', '.join(map(str, result.figures))}")
    note(f"Ready for --model: {', '.join(result.models)}")
    return 0


def _add_samsung(parser: ArgumentParser) -> None:
    add_seed_option(parser, "all sampling")
    parser.add_argument(
        "--vectors",
        type=Path,
        metavar="FILE",
        help="a GloVe or word2vec file, in place of the vectors of spaCy's large model",
    )
    parser.add_argument(
        "--corpus",
        type=Path,
        metavar="FILE",
        help="UTF-8 text for the autoencoder (say, COCA), in place of Brown, Reuters and web text",
    )
    parser.add_argument(
        "--wordnet",
        choices=("propagate", "refine"),
        default="propagate",
        help="how word scores reach phrases: by equation 5 (default), or by equation 6",
    )
    parser.add_argument(
        "--out-of-context",
        choices=("physical", "nouns", "all"),
        default="physical",
        help="which unpaired words are penalised (default: physical objects)",
    )


def _samsung(arguments: Namespace) -> Reproduction:
    for option, file in (("--vectors", arguments.vectors), ("--corpus", arguments.corpus)):
        # Checked now, rather than after minutes of downloads.
        if file and not file.is_file():
            raise InputError(f"{option} takes a file, and {file} isn't one.")
    require_extra("papers", "Reproducing the Samsung system")
    from samesense.papers.common.vectors import load_vectors
    from samesense.papers.samsung.autoencoder import MatrixOptions
    from samesense.papers.samsung.data import Data
    from samesense.papers.samsung.experiment import Recipe
    from samesense.papers.samsung.reproduction import reproduce

    if arguments.vectors:
        # Likewise for its content. The converted file is cached, so it is parsed only once.
        load_vectors(arguments.vectors).of_common_words()
    matrix = MatrixOptions(arguments.wordnet, arguments.out_of_context)
    recipe = Recipe(arguments.seed, arguments.vectors, matrix)
    return reproduce(Data.load(arguments.corpus, arguments.seed), recipe)


def _add_sopa(parser: ArgumentParser) -> None:
    add_seed_option(parser, "the forests")
    parser.add_argument(
        "--vectors",
        type=Path,
        metavar="FILE",
        help="a word2vec or GloVe file, in place of NLTK's sample of Google News word2vec",
    )
    parser.add_argument(
        "--news-corpus", type=Path, metavar="PATH", help=f"in place of Reuters; {_CORPUS}"
    )
    parser.add_argument(
        "--web-corpus", type=Path, metavar="PATH", help="in place of Brown and web text; likewise"
    )
    parser.add_argument(
        "--entity-labels",
        type=Path,
        metavar="FILE",
        help="DBpedia's labels (N-Triples), in place of WordNet's and GeoNames' names",
    )
    parser.add_argument(
        "--conceptual",
        choices=("wu-palmer", "proxigenea"),
        default="wu-palmer",
        help="measure 2's formula: the paper's (default), or that of the authors' program",
    )
    parser.add_argument(
        "--figures",
        type=Path,
        metavar="DIR",
        help="where to draw the two figures (default: figures/ under SAMESENSE_HOME)",
    )


def _sopa(arguments: Namespace) -> Reproduction:
    require_extra("papers", "Reproducing SOPA")
    from samesense.papers.sopa.build_knowledge import Sources
    from samesense.papers.sopa.reproduction import reproduce

    sources = Sources(
        news_corpus=arguments.news_corpus,
        web_corpus=arguments.web_corpus,
        entity_labels=arguments.entity_labels,
        vectors=arguments.vectors,
        conceptual=arguments.conceptual,
    )
    folder = arguments.figures or home() / "figures"
    return reproduce(sources, seed=arguments.seed, figures_folder=folder)


def print_paper_tables(tables: Iterable[PaperTable]) -> None:
    for table in tables:
        print(f"{table.title}: ours (published)" if table.published else table.title)
        rows = [
            [name, *(_cell(ours, published, table) for ours, published in cells)]
            for name, cells in table.cells()
        ]
        print_table([table.row_heading, *table.columns], rows)
        if table.note:
            print(textwrap.fill(table.note, _NOTE_WIDTH))
        print()


def _cell(ours: float | None, published: float | None, table: PaperTable) -> str:
    shown = partial(fixed, places=table.decimals)
    if not table.published:
        return shown(ours)
    # Padded, so that our figures stay in line where the paper has none.
    has_minus = any((value or 0) < 0 for row in table.published.values() for value in row)
    return f"{shown(ours)} {f'({shown(published)})':>{table.decimals + 4 + has_minus}}"
