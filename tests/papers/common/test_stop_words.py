from bm25s.stopwords import STOPWORDS_EN_PLUS

from samesense.papers.common.stop_words import STOP_WORDS


def test_the_list_equals_the_copy_of_nltks_that_bm25s_ships():
    assert set(STOPWORDS_EN_PLUS) == STOP_WORDS
