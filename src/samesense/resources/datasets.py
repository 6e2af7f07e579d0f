"""The public data sets, pinned by commit and checksum in `datasets.tsv`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import quote

from samesense.errors import ResourceError
from samesense.progress import log
from samesense.resources.download import download, file_sha256, readable_size
from samesense.resources.locations import home, read_only_data

_HOST = "https://raw.githubusercontent.com"

# name: (folder, summary)
_SETS = {
    "sts12": ("sts/2012", "SemEval STS 2012 (MSRpar is non-commercial)"),
    "sts13": ("sts/2013", "SemEval STS 2013"),
    "sts14": ("sts/2014", "SemEval STS 2014"),
    "sts15": ("sts/2015", "SemEval STS 2015"),
    "sts16": ("sts/2016", "SemEval STS 2016 (plagiarism is non-commercial)"),
    "semeval-layout": ("semeval-layout", "One 2016 set in the organisers' layout"),
    "sopa-authors": ("sopa-authors", "The SOPA authors' 2016 run and 2015 features"),
    "ppdb": ("ppdb", "Lexical paraphrases, PPDB 1.0 XXXL"),
    "align-edinburgh": ("align-edinburgh", "Gold word alignments (partly non-commercial)"),
    "paws-wiki": ("paws-wiki", "PAWS word-swap pairs"),
    "cannot": ("cannot-parts", "CANNOT negations and refutations"),
    "records-magellan": ("records-magellan", "Labelled pairs of products, papers, songs and beers"),
    "records-wdc": ("records-wdc", "Labelled pairs of web shops' product titles"),
    "fool-me-twice": ("fool-me-twice", "Claims written to fool people, with their evidence"),
    "sgd-x": ("sgd-x", "People's rewordings of what services do"),
    "wice": ("wice", "Wikipedia's claims, and whether the pages that they cite support them"),
    "begin": ("begin", "Programs' replies, and whether a passage supports them"),
    "saf": ("saf/english", "Students' answers on computer networks, with their marks"),
    "entailment-bank": ("entailment-bank", "Facts of school science, and what follows from them"),
    "mintaka": ("mintaka", "Questions of general knowledge, with short answers"),
    "onestop": ("onestop", "News sentences, rewritten for three reading levels"),
    "clinc150": ("clinc150", "Requests to an assistant, with 150 intents"),
    "hwu64": ("hwu64", "Requests to a home assistant, with 64 intents"),
    "snli": ("snli", "SNLI development and test pairs"),
    "mnli": ("mnli", "MultiNLI development pairs"),
    "nli-counterfactual": ("nli-counterfactual", "Minimal edits of SNLI pairs"),
    "nli-new-protocols": ("nli-new-protocols", "Inference pairs over Wikipedia"),
    "nli-semi-auto-wiki": ("nli-semi-auto-wiki", "Inference pairs over Wikipedia"),
    "stsb-mt": ("stsb-mt", "The STS Benchmark, machine-translated (partly non-commercial)"),
    "paws-x": ("paws-x", "PAWS word-swap pairs in six languages"),
    "jglue": ("jglue", "Japanese similarity and inference pairs"),
    "argkp": ("argkp", "Arguments for and against motions"),
    "tatoeba": ("tatoeba", "English sentences in German, French and Dutch"),
}


@dataclass(frozen=True)
class DataFile:
    name: str
    url: str
    size: int
    sha256: str

    @property
    def download_path(self) -> Path:
        return home() / "data" / self.name

    def location(self) -> Path | None:
        own = read_only_data()
        candidates = [own / self.name] if own else []
        return next((path for path in [*candidates, self.download_path] if path.is_file()), None)

    def problem(self) -> str | None:
        path = self.location()
        if path is None or file_sha256(path) == self.sha256:
            return None
        return f"{path} fails its checksum. Replace it with {self.url}"

    def fetch(self) -> Path:
        """A sound copy. A damaged download is fetched again; the user's folder is never written."""
        path, problem = self.location(), self.problem()
        if path and not problem:
            return path
        if problem and path != self.download_path:
            raise ResourceError(problem)
        log.info("Downloading %s (%s)", self.name, readable_size(self.size))
        download(self.url, self.download_path, size=self.size, sha256=self.sha256)
        return self.download_path


@dataclass(frozen=True)
class DataSet:
    name: str
    summary: str
    folder: str

    @property
    def files(self) -> list[DataFile]:
        return files_under(self.folder)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def location(self) -> Path | None:
        first, *others = [file.location() for file in self.files]
        if first is None or None in others:
            return None
        return first.parents[self.files[0].name.removeprefix(self.folder).count("/") - 1]

    def fetch(self) -> Path:
        for file in self.files:
            file.fetch()
        location = self.location()
        assert location is not None
        return location

    def problems(self) -> list[str]:
        return [problem for file in self.files if (problem := file.problem())]


@cache
def _files() -> dict[str, DataFile]:
    rows = Path(__file__).with_name("datasets.tsv").read_text(encoding="utf-8").splitlines()[1:]
    return {
        name: DataFile(name, f"{_HOST}/{repo}/{commit}/{quote(path)}", int(size), sha256)
        for name, repo, commit, path, size, sha256 in (row.split("\t") for row in rows)
    }


def files_under(folder: str) -> list[DataFile]:
    return [file for name, file in sorted(_files().items()) if name.startswith(f"{folder}/")]


def data_file(name: str) -> Path:
    """A checked copy of a file such as "paws-wiki/dev.tsv", downloaded on first use."""
    return _files()[name].fetch()


def data_sets() -> list[DataSet]:
    return [DataSet(name, summary, folder) for name, (folder, summary) in _SETS.items()]
