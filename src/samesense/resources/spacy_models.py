"""spaCy's English models: the small one for parsing, and the large one's word vectors."""

from importlib.util import find_spec
from pathlib import Path

from samesense.resources.conda_forge import CondaPackage


class SpacyModel(CondaPackage):
    def installed(self) -> Path | None:
        package = self.root.split("/")[1]
        spec = find_spec(package)
        folders = (spec.submodule_search_locations if spec else None) or []
        # Models of another minor version don't load in the spaCy that we require.
        found = (path for f in folders for path in sorted(Path(f).glob(f"{package}-3.8.*")))
        return next(found, None)


SPACY_SMALL = SpacyModel(
    name="spacy-sm",
    summary="spaCy's en_core_web_sm 3.8: tagger, parser and entities",
    file_name="spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
    size=12_733_133,
    sha256="27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    root="site-packages/en_core_web_sm/en_core_web_sm-3.8.0/",
)

SPACY_LARGE = SpacyModel(
    name="spacy-lg",
    summary="The 300-d word vectors of spaCy's en_core_web_lg 3.8",
    file_name="spacy-model-en_core_web_lg-3.8.0-pyhd8ed1ab_0.conda",
    size=310_436_575,
    sha256="7f327ddbca8c1a72d9e2540dfdb11c1a6a0d2303b56d0f0f9420a8c8565850c5",
    root="site-packages/en_core_web_lg/en_core_web_lg-3.8.0/",
    keep=("vocab/vectors", "vocab/key2row", "LICENSE"),
)
