"""SOPA (Lithgow et al., SemEval-2016): up to 23 similarity measures under a random forest."""

from samesense.models.entry import Entry, Family

KIND = "sopa-forest"
_TRAIN = "samesense reproduce sopa"

FAMILY = Family(
    entries=(
        Entry("sopa", "SOPA's 16 measures of 2015, 100 trees", train_command=_TRAIN),
        Entry("sopa-100", "SOPA's 23 measures, 100 trees", train_command=_TRAIN),
        Entry("sopa-1000", "SOPA's 23 measures, 1,000 trees", train_command=_TRAIN),
    ),
    kinds={KIND: "samesense.papers.sopa.model:Sopa"},
    extra="papers",
)
