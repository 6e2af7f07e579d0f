"""The served page and the report of `diff --html`, in a real browser."""

import asyncio
import re

import docx
import pytest
from browser import BROWSER, DRIVER, Browser
from selenium.webdriver import ActionChains, Keys
from serving import running

from samesense.model import Model
from samesense.models.inputs import MAX_TEXT_CHARACTERS
from samesense.results import Explanation, Link, Span, difference
from samesense.server.lanes import Lane

pytestmark = pytest.mark.skipif(
    not (BROWSER and DRIVER), reason="the page's tests need chromium and chromedriver on the PATH"
)

MARKUP = "<img src=x onerror=document.title=1></td><script>document.title=1</script>&amp;"
OVERFLOW = "return document.documentElement.scrollWidth - innerWidth"
KEPT = "return JSON.stringify(sessionStorage)"
# Once the texts have been sent, and before the answer.
EDIT_MEANWHILE = """queueMicrotask(() => {
    const box = document.getElementById("pair-b");
    box.value = "It costs $7";
    box.dispatchEvent(new Event("input", { bubbles: true }));
})"""
PHONE = 320, 640


@pytest.fixture(scope="module")
def server(models):
    with running(models) as place:
        yield place


@pytest.fixture(scope="module")
def browser():
    with Browser() as started:
        yield started


@pytest.fixture
def page(server, browser):
    browser.resize(1100, 900)
    browser.get_log("browser")
    browser.get(server.url)
    yield browser
    # A script's error or a breach of the content security policy would be logged.
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []
    browser.execute_script("sessionStorage.clear()")


@pytest.fixture
def explained_as(monkeypatch):
    """Have the models link two texts piece by piece, as one that knew their language would."""

    def explain(*sides, joint):
        texts = [joint.join(pieces) for pieces in sides]
        spans = [
            [Span(text.index(piece), text.index(piece) + len(piece), piece) for piece in pieces]
            for text, pieces in zip(texts, sides, strict=True)
        ]
        links = tuple(Link(a, b, 1, "identical") for a, b in zip(*spans, strict=True))
        found = [difference("quantity", [n.a], [n.b]) for n in links if n.a.text != n.b.text]
        answer = Explanation(4, "conflict", links, tuple(found), 1, 1, (), *texts, "")
        monkeypatch.setattr(Model, "explain_batch", lambda *_: [answer])
        return dict(zip("ab", texts, strict=True))

    return explain


def press(page, *keys):
    ActionChains(page, duration=0).send_keys(*keys).perform()


def values(page, view):
    return [box.get_property("value") for box in page.all(f"#{view} textarea")]


def choose(page, side, path):
    page.one(f"[data-side={side}] [type=file]").send_keys(str(path))


def is_in_sight(page, selector):
    (box,) = page.boxes(selector)
    return box["top"] >= 0 and box["bottom"] <= page.execute_script("return innerHeight")


def test_a_conflict_is_scored_marked_named_and_linked_but_for_its_full_stop(page, models):
    a, b = "😀😀 The lease ends on 3 June.", "😀😀 The lease ends on 4 June."
    page.submit("pair", a=a, b=b)
    scores = [f"{model.score(a, b):.2f}" for model in models.values()]
    assert page.texts(".verdict .badge") == ["conflict"]
    assert page.one("[role=meter]").get_attribute("aria-valuenow") == scores[0]
    assert page.texts(".text mark[data-kind=time]") == ["3 June", "4 June"]
    assert page.texts(".text .words") == [a, b]
    assert page.texts(".differences li") == ["time: 3 June vs 4 June"]
    assert "time: 3 June vs 4 June" in page.texts("[role=status]")[0]
    linked = [link.a.text for link in models["default"].explain(a, b).links]
    assert linked[-1] == "." and page.texts("details td:first-child") == linked[:-1]
    assert len(page.wait_for(".diagram path")) == len(linked) - 1
    assert len(page.all(".diagram path.odds")) == 1

    assert "same" not in page.texts(".scale")[0].lower()

    assert page.texts(".models .score") == scores
    page.all(".models input")[1].click()
    assert page.one("[role=meter]").get_attribute("aria-valuenow") == scores[1]
    loaded = page.execute_script("return performance.getEntriesByType('resource').map(r => r.name)")
    assert loaded and all(name.startswith(page.current_url) for name in loaded)


def test_markup_stays_text_in_every_view_and_after_a_reload(page):
    a, b = f"The fee is $5 {MARKUP}", f"The fee is $6 {MARKUP} <b>now</b>"
    page.fill("pair", a=a, b=b)
    page.submit("support", claim=b, source=a, question=MARKUP)
    assert page.texts(".claims .words") and not page.all("main img, main script, .words b")
    page.refresh()
    page.submit("pair")
    assert page.texts(".text .words") == [a, b]
    assert page.title == "samesense" and not page.all("main img, main script, .words b")


def test_every_link_of_a_long_text_is_drawn(page, explained_as):
    words = [f"w{number:03}" for number in range(130)]
    page.submit("pair", **explained_as(words, [*words[:-1], "other"], joint=" "))
    drawn, lines = [], 0
    for place in ("1–60", "61–120", "121–130"):
        assert page.texts(".stepper span") == [f"Links {place} of 130"]
        lines += len(page.wait_for(".diagram path"))
        drawn += page.texts(".diagram div:first-child span[class]")
        page.press("Next")
    assert (drawn, lines) == (words, 130)


def test_right_to_left_and_spaceless_texts_read_in_their_own_order(page, explained_as):
    def lefts(selector):
        return [box["left"] for box in page.boxes(selector)]

    a, b = ["وصل", "الطلب", "بعد", "3 أيام"], ["وصل", "الطلب", "بعد", "5 أيام"]
    page.submit("pair", **explained_as(a, b, joint=" "))
    assert len(page.wait_for(".diagram path")) == 4
    row = lefts(".diagram div:first-child span")
    assert row == sorted(row, reverse=True)
    assert min(lefts(".text mark")) > page.execute_script("return innerWidth / 2")
    assert page.texts(".differences bdi") == [a[-1], b[-1]]
    assert lefts(".differences bdi") == sorted(lefts(".differences bdi"))

    a, b = ["𠮷田", "的订单", "三天", "后到"], ["𠮷田", "的订单", "五天", "后到"]
    page.submit("pair", **explained_as(a, b, joint=""))
    assert len(page.wait_for(".diagram path")) == 4
    assert page.texts(".diagram span") == a + b and page.texts(".text mark") == ["三天", "五天"]


def test_an_example_can_be_undone_and_loses_nothing(page):
    page.try_example("A negation")
    assert not page.boxes(".undo")
    page.fill("pair", a="Mine", b="My own")
    page.try_example("A negation")
    page.try_example("Unrelated")
    page.refresh()
    page.fill("pair", a="Edited")
    page.press("Put my text back")
    assert values(page, "pair") == ["Mine", "My own"]
    page.press("Put my text back")
    assert values(page, "pair")[0] == "Edited"


def test_texts_survive_a_reload_and_stay_in_their_tab(page, server):
    page.fill("pair", a="One", b="Two")
    page.fill("support", claim="Three", source="Four\nlines")
    page.refresh()
    assert values(page, "pair") + values(page, "support") == ["One", "Two", "Three", "Four\nlines"]
    assert page.one("#support").is_displayed()
    assert page.current_url == server.url + "/" and not page.get_cookies()
    assert page.execute_script("return localStorage.length") == 0

    page.execute_script("Storage.prototype.setItem = () => { throw new DOMException('Full') }")
    page.fill("support", claim="Five")
    assert page.boxes(".unkept") and "Three" not in page.execute_script(KEPT)


def test_an_edit_marks_the_result_as_out_of_date(page):
    page.submit("pair", a="It costs $5.", b="It costs $6")
    assert not page.boxes(".outdated, .stale")
    page.one("#pair-b").send_keys("0")
    assert len(page.boxes(".outdated, .stale")) == 2
    page.one("#pair-b").send_keys(Keys.BACKSPACE)
    assert not page.boxes(".outdated, .stale")
    page.execute_script("document.querySelector('#pair form').requestSubmit();" + EDIT_MEANWHILE)
    page.wait_for_result()
    page.press("Update it")
    page.wait_for_result()
    assert page.texts(".text mark") == ["$5", "$7"] and not page.boxes(".outdated, .stale")


def test_a_hung_service_is_told_of_cancelled_and_given_up(page, monkeypatch):
    monkeypatch.setattr(Lane, "submit", lambda *_: asyncio.get_running_loop().create_future())
    page.wait_for("[name=model] option")
    page.execute_script("const own = setInterval; setInterval = (f, ms) => own(f, ms / 20)")
    page.press("A negation")
    assert "Still waiting" in page.wait_for(".waiting:not([hidden])")[0].text
    page.press("Cancel")
    assert not page.boxes(".waiting, [aria-busy=true]") and page.texts("[role=alert]") == [""]
    page.execute_script("const own = AbortSignal.timeout; AbortSignal.timeout = ms => own(ms / 99)")
    page.submit("pair")
    assert "within 30 seconds" in page.one("[role=alert]").text


def test_a_claim_is_shown_with_what_the_source_says(page):
    page.fill("support")
    page.try_example("A wrong figure")
    assert page.texts("#support .badge") == ["contradicted", "supported", "contradicted"]
    assert page.texts(".claims mark.conflict") == ["£25", "£40"]
    assert "Leeds" in page.texts(".claims blockquote")[0]


def test_the_documents_view_works_by_keyboard(page):
    press(page, Keys.TAB, Keys.ARROW_RIGHT, Keys.TAB, "Pay $5.", Keys.TAB, Keys.TAB)
    press(page, "Pay $6.")
    ActionChains(page).key_down(Keys.CONTROL).send_keys(Keys.ENTER).key_up(Keys.CONTROL).perform()
    page.wait_for_result()
    assert page.texts("[role=tab][aria-selected=true]") == ["Two documents"]
    assert page.texts(".segments mark") == ["$5", "$6"]


def test_conflicts_are_listed_and_jumped_to_and_unchanged_rows_stay_hidden(page):
    page.resize(1100, 500)
    same = "".join(f"Room {number} is tidy.\n\n" for number in range(12))
    a = f"Dogs bark.\n\nThe fee is $5.\n\n{same}Notice is 30 days.\n\n{same.replace('Room', 'Bay')}"
    page.submit("documents", a=a, b=a.replace("$5", "$6").replace("30", "60"))
    assert page.texts(".conflicts li") == [
        "line 3 quantity: $5 vs $6",
        "line 29 quantity: 30 days vs 60 days",
    ]
    page.all(".conflicts a")[1].click()
    page.until("document.querySelector('.stepper span').textContent == 'Conflict 2 of 2'")
    assert page.texts(":target mark") == ["30 days", "60 days"] and is_in_sight(page, ":target")
    page.press("Next")
    assert page.texts(":target mark") == ["$5", "$6"] and is_in_sight(page, ":target")
    assert page.boxes(":target")[0]["top"] >= page.boxes(".segments thead th")[0]["bottom"]

    page.one(".tally input").click()
    page.submit("documents", a="Dogs bark. Pay $5.", b="Dogs bark. Pay $7.")
    assert len(page.boxes("tbody tr")) == 1
    page.refresh()
    page.submit("documents")
    assert len(page.boxes("tbody tr")) == 1


def test_a_file_chosen_again_is_read_again(page, tmp_path):
    page.fill("documents", a="Typed")
    path = tmp_path / "a.txt"
    for text in ("First", "Second"):
        path.write_text(text)
        choose(page, "a", path)
        page.until(f"document.getElementById('documents-a').value == '{text}'")
        # The driver fires the event in any case. A browser does only if the chooser was emptied.
        assert page.one("[type=file]").get_property("value") == ""
    page.press("Put my text back")
    page.press("Put my text back")
    assert values(page, "documents")[0] == "Typed"


def test_files_of_other_formats_are_sent_whole(page, tmp_path):
    word = docx.Document()
    word.add_paragraph("The café charges $5.")
    word.save(tmp_path / "<b>old.docx")
    (tmp_path / "new.md").write_bytes("The **café** charges $6.".encode("cp1252"))
    page.fill("documents", b="Typed")
    choose(page, "a", tmp_path / "<b>old.docx")
    choose(page, "b", tmp_path / "new.md")
    page.until("!document.querySelector('.held[hidden]')")
    page.submit("documents")
    assert re.search("new.md.*UTF-8", page.one("[role=alert]").text)
    page.fill("documents", **{"b-encoding": "cp1252"})
    page.refresh()
    page.submit("documents")
    assert page.texts(".segments .words") == ["The café charges $5.", "The café charges $6."]
    assert page.texts(".segments thead th") == ["Status", "A: <b>old.docx", "B: new.md"]
    page.all(".held button")[1].click()
    assert page.one("#documents-b").is_displayed() and values(page, "documents")[1] == "Typed"
    assert page.boxes(".outdated")

    (tmp_path / "large.pdf").write_bytes(bytes(4_000_000))
    choose(page, "b", tmp_path / "large.pdf")
    assert "large.pdf is too large" in page.wait_for("[role=alert]:not(:empty)")[0].text


def test_the_page_and_the_report_show_the_same_table(page, run, tmp_path):
    a = f"😀 Terms\n\nThe fee is $5. Dogs bark. Rain fell all night.\n\n{MARKUP}"
    b = "😀 Terms\n\nRain fell all night. The fee is $6. Dogs bark.\nBicycles go in the shed."
    paths = [tmp_path / name for name in ("a&amp;.txt", "b.txt", "report.html")]
    paths[0].write_bytes(a.encode("utf-16"))
    paths[1].write_bytes(b.encode())
    page.fill("documents")
    choose(page, "a", paths[0])
    choose(page, "b", paths[1])
    page.wait_for("#documents form:valid")
    page.submit("documents")

    def rows():
        assert page.texts(".segments mark.conflict") == ["$5", "$6"]
        assert MARKUP in page.texts(".segments .words") and not page.all("main img, main script")
        page.one(".tally input").click()
        assert [row.is_displayed() for row in page.all("tbody tr")[:3]] == [False, True, True]
        return [row.get_attribute("outerHTML") for row in page.all("tbody tr, .conflicts li")]

    served = rows()
    page.execute_script("sessionStorage.clear()")
    run("diff", *paths[:2], "--html", paths[2])
    page.get(paths[2].as_uri())
    assert rows() == served
    assert "a&amp;.txt" in page.title


def test_on_a_phone_the_result_is_in_sight_fits_and_can_be_tapped(page):
    page.resize(*PHONE)
    a = f"The parcel for {'x' * 90} was left at the depot in Leeds and weighs 2 kg."
    b = a.replace("2 kg", "3 kg")
    pair = {"a": a, "b": b}
    for view, fields in {
        "pair": pair,
        "support": {"claim": a, "source": b},
        "documents": pair,
    }.items():
        page.execute_script("scrollTo(0, 0)")
        page.submit(view, **fields)
        if view == "pair":
            page.wait_for(".diagram.upright path")
        assert is_in_sight(page, ".verdict") and page.execute_script(OVERFLOW) <= 0
        targets = page.boxes("button, select, summary, a, label:has(input), [type=text]")
        assert min(min(box["width"], box["height"]) for box in targets) >= 44
    assert all(cell["width"] > 240 for cell in page.boxes(".segments td"))


def test_warnings_and_refusals_are_shown(page):
    page.submit("pair", a="明天会下雨", b="我的自行车坏了")
    assert page.texts(".verdict .badge") == ["unknown"] and "English" in page.texts(".warning")[0]
    assert not page.all(".scale, .score")
    page.submit("documents", a="Go. " * (MAX_TEXT_CHARACTERS // 4 + 1), b="Go.")
    assert page.one("[role=alert]").text and not page.all("#documents .result *")


def test_nothing_can_be_sent_before_the_script_has_run(page, server):
    assert [button.is_enabled() for button in page.all("section .primary")] == [True] * 3
    page.execute_cdp_cmd("Network.enable", {})
    page.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["*/main.js"]})
    try:
        page.get(server.url)
    finally:
        page.execute_cdp_cmd("Network.setBlockedURLs", {"urls": []})
    assert [button.is_enabled() for button in page.all("section .primary")] == [False] * 3


def test_a_token_is_asked_for_once(page, models):
    token = "a-token-long-enough-for-the-test"
    with running(models, token=token) as guarded:
        page.get(guarded.url)
        page.wait_for("#token-form:not([hidden])")
        press(page, "wrong", Keys.ENTER)
        assert "refused" in page.wait_for("[role=alert]:not(:empty)")[0].text
        page.one("#token").clear()
        page.one("#token").send_keys(token, Keys.ENTER)
        page.wait_for("#token-form[hidden]")
        page.try_example("A changed date")
        assert page.texts(".verdict .badge") == ["conflict"]
        assert token not in page.execute_script(KEPT)
    page.try_example("A negation")
    assert "didn't answer" in page.one("[role=alert]").text
