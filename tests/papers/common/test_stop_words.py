from samesense.papers.common.words import STOP_WORDS


def test_the_list_is_the_one_that_saved_models_were_trained_with():
    assert len(STOP_WORDS) == 179
    assert {"the", "not", "wouldn't", "ll"} <= STOP_WORDS
