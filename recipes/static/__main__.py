"""`python -m recipes.static FOLDER` trains the fast model and saves it, without a verdict."""

from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path

from samesense.errors import SamesenseError
from samesense.extras import install_command
from samesense.resources.locations import home


def main() -> None:
    parser = ArgumentParser(prog="python -m recipes.static", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to save the model")
    arguments = parser.parse_args()
    if not all(map(find_spec, ("torch", "transformers", "wordfreq", "wordllama"))):
        parser.error(f"Training needs more libraries. Run: {install_command('dev')}")
    from recipes.static.recipe import train_fast

    try:
        train_fast(home() / "work" / "fast").write(arguments.folder)
    except SamesenseError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
