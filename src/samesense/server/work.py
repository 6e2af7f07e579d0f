"""What runs on a lane's thread for each route."""

from collections.abc import Sequence
from dataclasses import dataclass

from prometheus_client import Histogram

from samesense.compare.policy import Policy, checked_policy
from samesense.errors import SamesenseWarning
from samesense.jobs.diff import compare_documents
from samesense.model import Model
from samesense.models.inputs import Pair, pair_warning
from samesense.server.limits import MAX_DIFF_SENTENCES
from samesense.server.schemas import encoded


@dataclass(frozen=True)
class Score:
    model: Model
    batch_pairs: Histogram

    def __call__(self, pairs: Sequence[Pair]) -> list[tuple[float, SamesenseWarning | None]]:
        self.batch_pairs.observe(len(pairs))
        scores = self.model.score_batch(pairs).tolist()
        return [(score, pair_warning(*pair)) for score, pair in zip(scores, pairs, strict=True)]


@dataclass(frozen=True)
class Comparison:
    """Gives finished JSON, since a long text's is too much work for the event loop."""

    model: Model
    batch_pairs: Histogram
    ignore: tuple[str, ...]
    aliases: tuple[tuple[str, tuple[str, ...]], ...]

    def __call__(self, pairs: Sequence[Pair]) -> list[bytes]:
        options = checked_policy(self.ignore, dict(self.aliases))
        self.batch_pairs.observe(len(pairs))
        return [encoded(result) for result in self._results(pairs, options)]

    def _results(self, pairs: Sequence[Pair], options: Policy) -> list[object]:
        raise NotImplementedError


class Explain(Comparison):
    def _results(self, pairs: Sequence[Pair], options: Policy) -> list[object]:
        return [each.to_dict() for each in self.model.explain_batch(pairs, options)]


class Diff(Comparison):
    def _results(self, pairs: Sequence[Pair], options: Policy) -> list[object]:
        return [
            compare_documents(
                self.model, *pair, options, max_sentences=MAX_DIFF_SENTENCES
            ).to_dict()
            for pair in pairs
        ]
