"""The policy for documents: every changed word counts, and so does a sentence's place."""

import pytest

import samesense
from samesense.compare import decide

CLAUSES = (
    "The Supplier is liable for losses caused by its negligence. "
    "The Customer may terminate the Services on written notice."
)
RULES = "Allowed:\n- {}\n- Bicycles\n\nForbidden:\n- {}\n- Smoking\n"
PLANS = "| Plan | Support | Backups |\n|---|---|---|\n| Gold | {} | {} |\n| Basic | {} | {} |\n"


def changes(a, b, **options):
    found = samesense.diff(a, b, **options)
    changed = [each for each in found.segments if each.status != "same"]
    return [(each.status, *(d.message for d in each.differences)) for each in changed]


@pytest.fixture
def read(tmp_path):
    def read_text(text, ending=".md"):
        (path := tmp_path / f"document{ending}").write_text(text, "utf-8")
        return samesense.read_document(path)

    return read_text


def test_changed_words_count_whatever_the_model_says(monkeypatch):
    monkeypatch.setattr(decide, "_chance_of_same", lambda *_: 1)
    new = CLAUSES.replace("its", "its gross").replace("terminate", "suspend")
    found = samesense.diff(CLAUSES, new)
    assert [[s.text for d in each.differences for s in d.b] for each in found.segments] == [
        ["gross"],
        ["suspend"],
    ]
    assert found.counts["reworded"] == 0 and found.verdict != "same"
    assert found.a_covered < 1 and found.b_covered < 1


def test_a_rewording_has_its_words_marked_too():
    found = changes("Call prior to arrival.", "Call before arrival.")
    assert found == [("reworded", "detail: prior to vs before")]


def test_a_changed_value_in_a_reworded_sentence_is_a_conflict():
    a = "Returns are accepted within 60 days."
    ((status, first, *_),) = changes(
        a, "Items may be returned no later than 90 days after the purchase."
    )
    assert status == "conflict" and first.endswith(": 60 days vs 90 days")


@pytest.mark.parametrize("joint", [" ", "\n", "\n\n"])
def test_a_sentence_split_into_a_list_keeps_its_words(joint):
    a = "The Tenant must pay the rent, clean the flat, mow the lawn, lock up and report faults."
    items = ["(a) pay the rent;", "(b) clean the flat;", "(c) mow the lawn;"]
    b = joint.join(["The Tenant must:", *items, "(d) lock up; and", "(e) report faults."])
    assert samesense.diff(a, b).verdict == "same"
    (segment,) = samesense.diff(a, b.replace("report", "repair")).segments
    marked = [s.text for d in segment.differences for s in d.b if s.text.isalpha()]
    assert segment.status != "reworded" and marked == ["repair"]


@pytest.mark.parametrize("ending", [".txt", ".md"])
def test_items_swapped_between_headings_are_conflicts(read, ending):
    a, b = read(RULES.format("Cats", "Dogs"), ending), read(RULES.format("Dogs", "Cats"), ending)
    assert changes(a, b) == [
        ("conflict", 'place: under "Forbidden:" in A, "Allowed:" in B'),
        ("conflict", 'place: under "Allowed:" in A, "Forbidden:" in B'),
    ]


def test_a_list_needs_no_bullets():
    form = "Allowed:\n{}\n\nForbidden:\n{}"
    found = changes(form.format("Cats", "Dogs"), form.format("Dogs", "Cats"))
    assert [status for status, _ in found] == ["conflict", "conflict"]


@pytest.mark.filterwarnings("ignore::samesense.SamesenseWarning")
@pytest.mark.parametrize(
    ("form", "old", "new"),
    [("家賃は月額{}円とする。", "80,000", "90,000"), ("यह {} हर महीने देना है।", "किराया", "किराना")],
)
def test_words_of_other_scripts_are_marked_whole_and_alone(form, old, new):
    assert changes(form.format(old), form.format(new)) == [("related", f"detail: {old} vs {new}")]


def test_a_space_that_matters_is_marked():
    assert changes("Run it with --force now.", "Run it with -- force now.") == [
        ("related", "detail: --force vs -- force")
    ]


@pytest.mark.parametrize(
    "form",
    [
        "# {}\n\nCats may stay.\n\n# {}\n\nDogs may stay.",
        "{}:\nCats\nBirds\n{}:\nDogs\nFish",
        "{}\n\nCats may stay.\n\n{}\n\nDogs may stay.",
        "- {}\n  - Cats\n- {}\n  - Dogs",
        "Is it {}? It is free of charge. Is it {}? It is billed monthly.",
    ],
)
def test_swapped_headings_change_what_is_under_them(form):
    found = samesense.diff(form.format("Indoors", "Outdoors"), form.format("Outdoors", "Indoors"))
    assert found.verdict in ("conflict", "related")


def test_a_sentence_moved_to_another_section_is_shown_but_a_moved_section_is_the_same():
    one, two = "# Deposit\n\nIt is $500.", "# Booking\n\nBook online."
    assert changes(
        f"{one} No refund is given.\n\n{two}", f"{one}\n\n{two} No refund is given."
    ) == [("related", 'place: under "Deposit" in A, "Booking" in B')]
    assert changes(f"{one}\n\n{two}", f"{two}\n\n{one}") == []


def test_a_sentence_that_leans_on_the_one_before_keeps_it():
    deposit, fee, refund = "The deposit is $500.", "The fee is $20.", "This sum is refundable."
    assert (
        samesense.diff(f"{deposit} {refund} {fee}", f"{deposit} {fee} {refund}").verdict != "same"
    )


def test_swapped_steps_count_and_swapped_bullets_do_not():
    steps = ["Switch off the power.", "Open the cover.", "Change the fuse."]
    swapped = [steps[1], steps[0], steps[2]]
    a, b = ("\n".join(f"{n}. {s}" for n, s in enumerate(each, 1)) for each in (steps, swapped))
    assert changes(a, b) == [
        ("related", "order: 2 in A, 1 in B"),
        ("related", "order: 1 in A, 2 in B"),
    ]
    assert changes("- " + "\n- ".join(steps), "- " + "\n- ".join(swapped)) == []


def test_an_item_that_is_indented_anew_is_shown(read):
    a, b = (
        "- Members\n  - Free parking\n- Free towels",
        "- Members\n  - Free parking\n  - Free towels",
    )
    assert changes(read(a), read(b)) == [("related", 'place: under nothing in A, "Members" in B')]


@pytest.mark.parametrize("ending", [".txt", ".md"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["By phone", "Daily", "By email", "Weekly"], ["By email", "Daily", "By phone", "Weekly"]),
        (["Yes", "No", "No", "No"], ["No", "Yes", "No", "No"]),
        (["Included", "", "", "Extra"], ["", "Included", "", "Extra"]),
    ],
)
def test_cells_that_change_places_count(read, ending, old, new):
    found = samesense.diff(read(PLANS.format(*old), ending), read(PLANS.format(*new), ending))
    assert found.verdict in ("conflict", "related")


def test_whole_rows_and_columns_may_move(read):
    a = PLANS.format("Yes", "$5", "No", "$9")
    b = "| Plan | Backups | Support |\n|-|-|-|\n| Basic | $9 | No |\n| Gold | $5 | Yes |\n"
    assert changes(read(a), read(b)) == []
    assert changes(read(a), read(b.replace("$9", "$8"))) == [("conflict", "quantity: $9 vs $8")]


@pytest.mark.parametrize(
    ("a", "b", "status"),
    [
        ("- 50 dollars", "+ 50 dollars", "conflict"),
        ("Balance\n- $50", "Balance\n$50", "related"),
        ("> 5 degrees", "5 degrees", "related"),
        ("- 50 dollars", "* 50 dollars", "same"),
        ("- Fresh towels", "+ Fresh towels", "same"),
    ],
)
def test_what_may_be_a_sign_is_no_layout(a, b, status):
    assert samesense.diff(a, b).verdict == status


def test_references_are_read_with_the_numbers_of_their_clauses():
    old = "1. Rent is due monthly.\n2. Pets need consent.\n3. A breach of clause 2 ends the lease."
    new = old.replace("3.", "4.").replace("2.", "2. Keys stay ours.\n3.").replace("e 2", "e {}")
    assert changes(old, new.format(3))[1:] == [("reworded", "detail: 2 vs 3")]
    assert changes(old, new.format(2))[1:] == [("related", "reference: 2 in A is numbered 3 in B")]
    assert changes(old, new.format(1))[1][0] == "conflict"


@pytest.mark.parametrize(
    ("a", "b", "verdict"),
    [
        ("Set `color` to red.", "Set `colour` to red.", "related"),
        ("Set `size` to pick a color.", "Set size to pick a `colour`.", "same"),
        ("```\nplan:\n  fee: 1\ntax: 2\n```", "```\nplan:\n  fee: 1\n  tax: 2\n```", "related"),
        ("```\nmake clean\nmake all\n```", "```\nmake all\nmake clean\n```", "related"),
    ],
)
def test_code_keeps_its_spelling_its_indents_and_its_order(read, a, b, verdict):
    assert samesense.diff(read(a), read(b)).verdict == verdict


def test_a_definition_belongs_to_its_term(read):
    form = "<dl><dt>Buyer<dd>{}<dt>Seller<dd>{}</dl>"
    a, b = read(form.format("Acme", "Bolt"), ".html"), read(form.format("Bolt", "Acme"), ".html")
    assert samesense.diff(a, b).verdict == "conflict"


def test_markup_is_no_change_and_a_link_target_is_no_conflict(read):
    a = read("See the *current* [fees](https://example.com/v1/4.html) and `terms`.")
    same = read('<p style="margin:4px">See the <b>current</b> fees and terms.', ".html")
    b = read("See the __current__ [fees][1] and terms.\n\n[1]: https://example.com/v2/5.html")
    assert changes(a, same) == []
    assert changes(a, b) == [
        ("related", "link: https://example.com/v1/4.html vs https://example.com/v2/5.html")
    ]
