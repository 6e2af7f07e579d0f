"""What both papers use: the parser, word vectors, stop words and the Sultan aligner."""
