import csv
import unicodedata
import zipfile

import pytest

from samesense.text import language
from samesense.text.language import looks_english

ENGLISH = """
Flights from Los Angeles to La Paz
The de facto plan is a la carte and to be paid en masse
crème brûlée 👍
10 Ω
ZXQ-4471
Build 3de9da41 failed
r u coming 2nite?
idk tbh
recieve paymnet
Jürgen Müller
JUERGEN MUELLER
Ludwig van Beethoven
12 Rue de la Paix, Paris
Hauptstraße 5, 80331 München
Fjällräven Kånken backpack
Rosuvastatin 10 mg tablets
kubectl get pods -n kube-system
df.groupby(col).agg(fn)
""".strip().split("\n")
FOREIGN = """
Завтра будет дождь
Ich habe mein Passwort vergessen
El gato está en la casa
Zahlung erfolgreich
Zahlung nicht erfolgreich
ZAHLUNG NICHT ERFOLGREICH
Schraube 1.000 Stück
Schraube 1 Stück
Pago rechazado
Commande annulée
Bestelling verzonden
Płatność odrzucona
""".strip().split("\n")


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("text", ENGLISH + FOREIGN)
def test_only_other_languages_are_noticed(text, form):
    assert looks_english(unicodedata.normalize(form, text)) == (text in ENGLISH)


@pytest.mark.parametrize(
    "text", ["Reset my password", "Anneliese Okonkwo called twice.", "Flour, 2 kg", "Jürgen Müller"]
)
def test_plain_english_does_not_load_the_identifier(text, monkeypatch):
    monkeypatch.setattr(language, "_identifier", lambda: pytest.fail("It was loaded."))
    assert looks_english(text)


@pytest.mark.parametrize("code", ["deu", "fra", "nld"])
def test_short_sentences_are_told_from_their_translations(code, public_data):
    with zipfile.ZipFile(public_data / "tatoeba" / f"{code}-eng.zip") as archive:
        lines = archive.read(f"{code}.txt").decode().splitlines()[5000:30000:100]
    rows = list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    assert sum(looks_english(row[0]) for row in rows) >= 0.99 * len(rows)
    assert sum(looks_english(row[1]) for row in rows) <= 0.15 * len(rows)
