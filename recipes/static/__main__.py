"""`python -m recipes.static FOLDER` trains the fast model and saves it there."""

from argparse import ArgumentParser
from importlib.util import find_spec
from pathlib import Path

from recipes.static.verdict import with_verdict
from recipes.verdict.examples import OPEN_CASES
from samesense.errors import SamesenseError
from samesense.extras import install_command
from samesense.models.saved import SavedModel
from samesense.resources.locations import home


def main() -> None:
    parser = ArgumentParser(prog="python -m recipes.static", description=__doc__)
    parser.add_argument("folder", type=Path, help="where to save the model")
    parser.add_argument(
        "--verdict-only", action="store_true", help="refit the verdict of the model in the folder"
    )
    arguments = parser.parse_args()
    if not OPEN_CASES[0].is_file():
        parser.error(f"{OPEN_CASES[0]} is missing. Run this from a checkout.")
    try:
        if arguments.verdict_only:
            saved = SavedModel.read(arguments.folder)
        elif all(map(find_spec, ("torch", "transformers", "wordfreq", "wordllama"))):
            from recipes.static.recipe import train_fast

            saved = train_fast(home() / "work" / "fast")
        else:
            parser.error(f"Training needs more libraries. Run: {install_command('dev')}")
        with_verdict(saved, OPEN_CASES).write(arguments.folder)
    except SamesenseError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
