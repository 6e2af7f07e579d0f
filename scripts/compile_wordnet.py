"""Compile a WordNet 3.0 `dict` folder into the arrays that ship in the package.

python scripts/compile_wordnet.py /usr/share/wordnet
"""

import argparse
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from samesense.atomic import atomic_file
from samesense.lexicon.string_arrays import packed
from samesense.lexicon.wordnet_tables import ARCHIVE, pack_numbers

FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
KEY_TYPES = {"n": 1, "v": 2, "a": 3, "r": 4, "s": 5}
POINTERS = ["@", "@i", "~", "~i", "&", "^", "$", "=", "#m", "#p", "#s", "*", ">", "!", "+", "\\"]
# Debian's package has no lexnames file. The numbering is that of lexnames(5WN).
LEXNAMES = [
    f"{pos}.{name}"
    for pos, names in [
        ("adj", "all pert"),
        ("adv", "all"),
        ("noun", "Tops act animal artifact attribute body cognition communication event feeling"),
        ("noun", "food group location motive object person phenomenon plant possession process"),
        ("noun", "quantity relation shape state substance time"),
        ("verb", "body change cognition communication competition consumption contact creation"),
        ("verb", "emotion motion perception possession social stative weather"),
        ("adj", "ppl"),
    ]
    for name in names.split()
]

Address = tuple[str, int]


@dataclass
class Record:
    """One line of a data file, as wndb(5WN) describes it."""

    offset: int
    lexname: int
    type: str
    lemmas: list[tuple[str, int]]
    pointers: list[tuple[str, Address, int, int]]
    definition: str


def entries(path: Path) -> list[str]:
    # The licence heads each file, in lines that start with a space.
    return [line for line in path.read_text("ascii").splitlines() if line and line[0] != " "]


def address(pos: str, offset: str | int) -> Address:
    return pos.replace("s", "a"), int(offset)


def without_marker(word: str) -> str:
    """Adjectives may end in a note of their position, such as "galore(ip)"."""
    return re.sub(r"\((a|p|ip)\)", "", word)


def read_record(line: str) -> Record:
    head, _, gloss = line.partition("|")
    fields = iter(head.split())
    offset, lexname, kind = int(next(fields)), int(next(fields)), next(fields)
    lemmas = [
        (without_marker(next(fields)), int(next(fields), 16)) for _ in range(int(next(fields), 16))
    ]
    pointers = []
    for _ in range(int(next(fields))):
        symbol, target, pos, ends = (next(fields) for _ in range(4))
        if symbol in POINTERS:
            pointers.append((symbol, address(pos, target), int(ends[:2], 16), int(ends[2:], 16)))
    return Record(offset, lexname, kind, lemmas, pointers, re.sub(r'"[^"]*"', "", gloss))


def sense_keys(record: Record, records: dict[Address, Record]) -> list[str]:
    head = ":"
    if record.type == "s":
        target = next(target for symbol, target, _, _ in record.pointers if symbol == "&")
        head = "{}:{:02}".format(*records[target].lemmas[0])
    return [
        f"{name}%{KEY_TYPES[record.type]}:{record.lexname:02}:{lex_id:02}:{head}".lower()
        for name, lex_id in record.lemmas
    ]


def read_senses(folder: Path) -> dict[str, list[Address]]:
    senses = defaultdict(list)
    for pos, suffix in FILES.items():
        for line in entries(folder / f"index.{suffix}"):
            word, _, count, *rest = line.split()
            senses[word] += [address(pos, offset) for offset in rest[-int(count) :]]
    return dict(sorted(senses.items()))


def read_exceptions(path: Path) -> list[str]:
    # A few inflections are listed twice, once for each base form.
    forms = defaultdict(list)
    for word, *bases in map(str.split, entries(path)):
        forms[word] += bases
    return [" ".join([word, *bases]) for word, bases in forms.items()]


def compile_folder(folder: Path) -> dict[str, np.ndarray]:
    records = {
        address(record.type, record.offset): record
        for suffix in FILES.values()
        for record in map(read_record, entries(folder / f"data.{suffix}"))
    }
    index_of = {place: index for index, place in enumerate(records)}
    synsets, senses = list(records.values()), read_senses(folder)
    counts = {
        without_marker(key): int(count)
        for key, _, count in map(str.split, entries(folder / "cntlist.rev"))
    }
    glosses = [
        sorted(set(re.findall(r"[a-z0-9]+(?:['-][a-z0-9]+)*", s.definition.lower())))
        for s in synsets
    ]
    vocabulary = {word: i for i, word in enumerate(sorted(set().union(*glosses)))}
    pointers = [pointer for s in synsets for pointer in s.pointers]
    numbers = {
        "synset_offset": [s.offset for s in synsets],
        "synset_lexname": [s.lexname for s in synsets],
        "lemma_per_owner": [len(s.lemmas) for s in synsets],
        "lemma_count": [counts.get(key, 0) for s in synsets for key in sense_keys(s, records)],
        "sense_per_owner": [len(places) for places in senses.values()],
        "sense_synset": [index_of[place] for places in senses.values() for place in places],
        "pointer_per_owner": [len(s.pointers) for s in synsets],
        "pointer_kind": [POINTERS.index(pointer[0]) for pointer in pointers],
        "pointer_synset": [index_of[pointer[1]] for pointer in pointers],
        "pointer_from": [pointer[2] for pointer in pointers],
        "pointer_to": [pointer[3] for pointer in pointers],
        "gloss_per_owner": [len(words) for words in glosses],
        "gloss_word": [vocabulary[word] for words in glosses for word in words],
    }
    lines = {
        "words": list(senses),
        "synset_type": [s.type for s in synsets],
        "synset_lemmas": [" ".join(name for name, _ in s.lemmas) for s in synsets],
        "gloss_vocabulary": list(vocabulary),
        "pointer_symbols": POINTERS,
        "lexnames": LEXNAMES,
    } | {f"exceptions_{pos}": read_exceptions(folder / f"{s}.exc") for pos, s in FILES.items()}
    return {name: pack_numbers(values) for name, values in numbers.items()} | {
        name: packed(texts) for name, texts in lines.items()
    }


def read_licence(folder: Path) -> str:
    heading = re.findall(r"^  \d+ (.*?) *$", (folder / "data.adv").read_text("ascii"), re.MULTILINE)
    return "".join(f"{line}\n" for line in heading)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds data.noun, index.noun and the rest")
    parser.add_argument("-o", "--output", type=Path, default=ARCHIVE)
    arguments = parser.parse_args()
    if not (arguments.folder / "data.noun").is_file():
        parser.error(f"{arguments.folder} isn't a WordNet dict folder: it has no data.noun")
    with atomic_file(arguments.output) as stream:
        np.savez_compressed(stream, **compile_folder(arguments.folder))
    with atomic_file(arguments.output.with_suffix(".LICENSE")) as stream:
        stream.write(read_licence(arguments.folder).encode("ascii"))
    print(f"Wrote {arguments.output} ({arguments.output.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()
