"""English function words: the same 179 as the NLTK list that both papers filter by."""

_PRONOUNS = """
he her hers herself him himself his i it its itself me my myself our ours ourselves she their theirs
them themselves they we what which who whom you your yours yourself yourselves
"""
_DETERMINERS = """
a all an any both each few more most no other own same some such that the these this those
"""
_AUXILIARIES = """
am are be been being can did do does doing had has have having is should was were will
"""
_LINKING_WORDS = """
about above after against and as at because before below between but by down during for from if in
into nor of off on or out over through to under until up while with
"""
_ADVERBS = (
    "again further here how just not now once only so than then there too very when where why"
)
_CONTRACTIONS = "it's she's should've that'll you'd you'll you're you've"
# What remains of contractions once they are split at the apostrophe.
_FRAGMENTS = "ain d ll m ma o re s t ve y"
_NEGATED_STEMS = """
aren couldn didn doesn don hadn hasn haven isn mightn mustn needn shan shouldn wasn weren won wouldn
"""

STOP_WORDS = frozenset(
    f"{_PRONOUNS} {_DETERMINERS} {_AUXILIARIES} {_LINKING_WORDS} {_ADVERBS} {_CONTRACTIONS} "
    f"{_FRAGMENTS} {_NEGATED_STEMS}".split()
) | {f"{stem}'t" for stem in _NEGATED_STEMS.split()}
