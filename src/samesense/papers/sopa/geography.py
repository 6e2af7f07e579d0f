"""Measure 9: how near each other the places in two sentences are."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from samesense.lexicon.string_arrays import unpacked
from samesense.papers.common.syntax import Parse, Token

# Latitude and longitude, in degrees.
Point = tuple[float, float]

# What a name stands for, which decides how readily it is believed.
# A famous city is the first sense of its name in WordNet.
REGION, FAMOUS_CITY, CITY, LEADER = range(4)

_PLACE_TYPES = ("GPE", "LOC", "FAC", "NORP")
_LONGEST_NAME_TOKENS = 6
_EARTH_RADIUS_KM = 6371.0
# The authors' program takes any greater distance to be this.
_FARTHEST_KM = 10_000.0


def name_key(name: str) -> str:
    """The same for "U.S." and "US", or "São Paulo" and "sao paulo"."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", errors="ignore").decode()
    return " ".join(re.findall(r"[a-z0-9]+", plain.lower().replace(".", "")))


class Gazetteer:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        places = zip(arrays["kinds"].tolist(), map(tuple, arrays["points"].tolist()), strict=True)
        self._places: dict[str, tuple[int, Point]] = dict(
            zip(unpacked(arrays["names"]), places, strict=True)
        )

    def places(self, parse: Parse) -> list[Point]:
        """The distinct places named, taking the longest name at each point."""
        found: list[Point] = []
        taken = 0
        for start, first in enumerate(parse.tokens):
            if start < taken or not (first.entity or first.text[0].isupper()):
                continue
            for end in range(min(start + _LONGEST_NAME_TOKENS, len(parse.tokens)), start, -1):
                name = parse.text[first.start : parse.tokens[end - 1].end]
                place = self._places.get(name_key(name))
                if place and _is_believable(place[0], first):
                    found.append(place[1])
                    taken = end
                    break
        return list(dict.fromkeys(found))


def _is_believable(kind: int, first: Token) -> bool:
    # "Police", "Man" and "Reading" are all cities, so those need the tagger's word for it.
    if kind == CITY:
        return first.entity in _PLACE_TYPES
    if kind == LEADER:
        return first.entity == "PERSON"
    return first.entity in _PLACE_TYPES or (first.text[0].isupper() and first.pos != "PRON")


def geographic_similarity(a: Sequence[Point], b: Sequence[Point]) -> float:
    """9: 1 - ln(1 + D) / ln 10,000, for D kilometres from a's places to b's, per pair of places."""
    if not (a and b):
        return float(not (a or b))
    nearest = (min(_FARTHEST_KM, *(kilometres(x, y) for y in b)) for x in a)
    distance = sum(nearest) / (len(a) * len(b))
    return max(0.0, 1 - math.log1p(distance) / math.log(_FARTHEST_KM))


def kilometres(a: Point, b: Point) -> float:
    """Along a great circle."""
    north_a, east_a, north_b, east_b = map(math.radians, (*a, *b))
    haversine = (
        math.sin((north_b - north_a) / 2) ** 2
        + math.cos(north_a) * math.cos(north_b) * math.sin((east_b - east_a) / 2) ** 2
    )
    return 2 * _EARTH_RADIUS_KM * math.asin(min(math.sqrt(haversine), 1.0))
