from itertools import permutations

from samesense.lexicon.relations import relation_between, sure_relation

WORDS = """colour, color, lock, unlock, locked, buy, purchase, sell, decide, decision, dog, poodle,
cat, big, huge, tiny, step down, resign, cardiologist, dermatologist, calc, calculate"""


def test_the_short_cut_finds_exactly_the_sure_relations():
    pairs = list(permutations([word.strip() for word in WORDS.split(",")], 2))
    found = {pair: relation for pair in pairs if (relation := relation_between(*pair))}
    sure = {pair: relation for pair, relation in found.items() if relation.trust >= 0.9}
    assert 0 < len(sure) < len(found)
    assert [sure_relation(*pair) for pair in pairs] == [sure.get(pair) for pair in pairs]
