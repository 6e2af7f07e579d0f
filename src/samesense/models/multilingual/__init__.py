"""The multilingual model: two public networks, as published, under small fitted heads."""

KIND = "multilingual"
#: Those in which the encoder was trained, by its makers' list.
LANGUAGES = tuple(
    """ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr
    ms my nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh""".split()
)
