"""`python -m recipes.neural FOLDER` trains the default model and saves it there."""

import logging
from argparse import ArgumentParser
from pathlib import Path

from samesense.errors import SamesenseError
from samesense.extras import require_extra
from samesense.models.saved import SavedModel
from samesense.resources.locations import home


def main() -> None:
    parser = ArgumentParser(description="Train the default model. Run it again to resume.")
    parser.add_argument("folder", type=Path, help="where to save the model")
    parser.add_argument("--start", type=Path, help="run only the last stage, from this model")
    arguments = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("samesense").setLevel(logging.INFO)
    try:
        require_extra("train", "Training")
        from recipes.neural.recipe import train_default

        start = arguments.start and SavedModel.read(arguments.start)
        train_default(home() / "work" / "default", start).write(arguments.folder)
    except SamesenseError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
