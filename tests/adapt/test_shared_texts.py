from samesense.adapt.shared_texts import group_names


def test_pairs_joined_through_others_take_the_least_text_as_their_name():
    pairs = [("d", "e"), ("y", "x"), ("b", "c"), ("z", "z"), ("e", "c")]
    assert group_names(pairs) == ["b", "x", "b", "z", "b"]
