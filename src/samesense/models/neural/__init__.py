"""The default model: a small joint encoder with a token-alignment head."""

from pathlib import Path

from samesense.models.entry import Entry, Family

KIND = "joint-encoder"

FAMILY = Family(
    entries=(
        Entry(
            "default",
            "MiniLM reading both texts, with an alignment head",
            shipped=Path(__file__).with_name("default"),
        ),
    ),
    kinds={KIND: "samesense.models.neural.model:JointEncoder"},
)
