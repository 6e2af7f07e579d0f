"""Models that `samesense train` makes: another model, whole, with a last stage of the user's."""

from samesense.models.entry import Family

KIND = "adapted"

FAMILY = Family(entries=(), kinds={KIND: "samesense.models.adapted.model:Adapted"})
