"""`samesense reproduce`: each paper's options and report live in a module of its own."""

from argparse import ArgumentParser, Namespace

from samesense.cli import reproduce_samsung, reproduce_sopa

_PAPERS = {
    "samsung": (reproduce_samsung, "Rychalska et al. 2016: autoencoder, aligner and ensemble"),
    "sopa": (reproduce_sopa, "Lithgow et al. 2016: 23 measures under a random forest"),
}


def add_arguments(parser: ArgumentParser) -> None:
    papers = parser.add_subparsers(dest="paper", metavar="PAPER", required=True)
    for name, (module, summary) in _PAPERS.items():
        paper = papers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.add_arguments(paper)


def run(arguments: Namespace) -> int:
    status: int = _PAPERS[arguments.paper][0].run(arguments)
    return status
