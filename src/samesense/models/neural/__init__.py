"""The default model: a small joint encoder with a token-alignment head."""

from pathlib import Path

from samesense.models.entry import Entry, Family

FAMILY = Family(
    entries=(
        Entry(
            "default",
            "MiniLM reading both texts, with an alignment head",
            shipped=Path(__file__).with_name("default"),
        ),
    ),
    kinds={"joint-encoder": "samesense.models.neural.model:JointEncoder"},
)
