"""Which pairs hang together by sharing a text, so that no split may part them."""

from collections.abc import Sequence


def group_names(pairs: Sequence[tuple[str, str]]) -> list[str]:
    """For each pair, the least of all the texts that it is joined to, however indirectly."""
    parent: dict[str, str] = {}

    def root(text: str) -> str:
        while parent.setdefault(text, text) != text:
            parent[text] = parent[parent[text]]
            text = parent[text]
        return text

    for pair in pairs:
        least, other = sorted(map(root, pair))
        parent[other] = least
    return [root(a) for a, _ in pairs]
