"""The fast model: static word vectors, aligned."""

from pathlib import Path

from samesense.models.entry import Entry, Family

KIND = "static-vectors"

FAMILY = Family(
    entries=(
        Entry(
            "fast",
            "Static word vectors, aligned; for millions of rows",
            shipped=Path(__file__).with_name("fast"),
        ),
    ),
    kinds={KIND: "samesense.models.static.model:StaticVectors"},
)
