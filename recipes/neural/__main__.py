"""`python -m recipes.neural FOLDER` trains the default model and saves it there."""

import logging
from argparse import ArgumentParser
from pathlib import Path

from samesense.errors import SamesenseError
from samesense.extras import require_extra
from samesense.resources.locations import home


def main() -> None:
    parser = ArgumentParser(description="Train the default model. Run it again to resume.")
    parser.add_argument("folder", type=Path, help="where to save the model")
    folder = parser.parse_args().folder
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("samesense").setLevel(logging.INFO)
    try:
        require_extra("train", "Training")
        from recipes.neural.recipe import train_default

        train_default(home() / "work" / "default").write(folder)
    except SamesenseError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
