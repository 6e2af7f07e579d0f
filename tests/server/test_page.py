"""The served page and the report of `diff --html`, in a real browser."""

import pytest
from browser import BROWSER, DRIVER, Browser
from selenium.webdriver import ActionChains, Keys
from serving import running

from samesense.models.inputs import MAX_TEXT_CHARACTERS

pytestmark = pytest.mark.skipif(
    not (BROWSER and DRIVER), reason="the page's tests need chromium and chromedriver on the PATH"
)

MARKUP = "<img src=x onerror=document.title=1></td><script>document.title=1</script>&amp;"
OVERFLOW = "return document.documentElement.scrollWidth - innerWidth"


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


def compare(page, view, a, b):
    page.execute_script(
        """const [view, a, b] = arguments, form = document.querySelector(`#${view} form`);
        document.getElementById(`${view}-tab`).click();
        [form.elements.a.value, form.elements.b.value] = [a, b];
        form.requestSubmit();""",
        *(view, a, b),
    )
    page.wait_for_result()


def press(page, *keys):
    ActionChains(page, duration=0).send_keys(*keys).perform()


def test_a_conflict_is_scored_marked_named_and_linked(page, models):
    a, b = "😀😀 The lease ends on 3 June.", "😀😀 The lease ends on 4 June."
    compare(page, "pair", a, b)
    scores = [f"{model.score(a, b):.2f}" for model in models.values()]
    assert page.texts(".verdict .badge") == ["conflict"]
    assert page.one("[role=meter]").get_attribute("aria-valuenow") == scores[0]
    assert page.texts(".text mark[data-kind=time]") == ["3 June", "4 June"]
    assert page.texts(".text .words") == [a, b]
    assert page.texts(".differences li") == ["time: 3 June vs 4 June"]
    assert "time: 3 June vs 4 June" in page.texts("[role=status]")[0]
    assert len(page.wait_for(".diagram path")) == len(models["default"].explain(a, b).links)
    assert len(page.all(".diagram path.odds")) == 1

    assert page.texts(".models .score") == scores
    page.all(".models input")[1].click()
    assert page.one("[role=meter]").get_attribute("aria-valuenow") == scores[1]
    loaded = page.execute_script("return performance.getEntriesByType('resource').map(r => r.name)")
    assert loaded and all(name.startswith(page.current_url) for name in loaded)


def test_markup_typed_by_keyboard_stays_text(page):
    typed = f"The fee is $5 {MARKUP}", f"The fee is $6 {MARKUP} <b>now</b>"
    press(page, Keys.TAB, Keys.TAB, typed[0], Keys.TAB, typed[1], Keys.TAB, Keys.ENTER)
    page.wait_for_result()
    assert page.texts(".text .words") == list(typed)
    assert page.title == "samesense" and not page.all("main img, main script, .words b")


def test_the_documents_view_works_by_keyboard(page):
    press(page, Keys.TAB, Keys.ARROW_RIGHT, Keys.TAB, "The fee is $5.", Keys.TAB, Keys.TAB)
    press(page, "The fee is $6.")
    ActionChains(page).key_down(Keys.CONTROL).send_keys(Keys.ENTER).key_up(Keys.CONTROL).perform()
    page.wait_for_result()
    assert page.texts("[role=tab][aria-selected=true]") == ["Two documents"]
    assert page.texts(".segments mark") == ["$5", "$6"]


def test_the_page_and_the_report_show_the_same_table(page, run, tmp_path):
    a = f"😀 Terms\n\nThe fee is $5. Dogs bark. Rain fell all night.\n\n{MARKUP}"
    b = "😀 Terms\n\nRain fell all night. The fee is $6. Dogs bark.\nBicycles go in the shed."
    paths = [tmp_path / name for name in ("a&amp;.txt", "b.txt", "report.html")]
    paths[0].write_bytes(a.encode("utf-16"))
    paths[1].write_bytes(b.encode())
    page.one("#documents-tab").click()
    for chooser, path in zip(page.all("input[type=file]"), paths, strict=False):
        chooser.send_keys(str(path))
    page.wait_for("#documents form:valid")
    page.one("#documents .primary").click()
    page.wait_for_result()

    def rows():
        assert page.texts(".segments mark.conflict") == ["$5", "$6"]
        assert MARKUP in page.texts(".segments .words") and not page.all("main img, main script")
        page.one(".tally input").click()
        assert [row.is_displayed() for row in page.all("tbody tr")][:3] == [False, True, True]
        return [row.get_attribute("outerHTML") for row in page.all("tbody tr")]

    served = rows()
    run("diff", *paths[:2], "--html", paths[2])
    page.get(paths[2].as_uri())
    assert rows() == served
    assert "a&amp;.txt" in page.title


def test_nothing_overflows_a_phone(page):
    page.resize(320, 640)
    long = f"The parcel for {'x' * 90} was left at the depot in Leeds and weighs 2 kg."
    compare(page, "pair", long, long.replace("2 kg", "3 kg"))
    page.wait_for(".diagram.upright path")
    assert page.execute_script(OVERFLOW) <= 0
    compare(page, "documents", long, long.replace("2 kg", "3 kg"))
    assert page.execute_script(OVERFLOW) <= 0
    assert all(cell.rect["width"] > 240 for cell in page.all(".segments td"))


def test_warnings_and_refusals_are_shown(page):
    compare(page, "pair", "明天会下雨", "我的自行车坏了")
    assert page.texts(".verdict .badge") == ["unknown"] and "English" in page.texts(".warning")[0]
    compare(page, "documents", "Go. " * (MAX_TEXT_CHARACTERS // 4 + 1), "Go.")
    assert page.one("[role=alert]").text and not page.all("#documents .result *")


def test_nothing_can_be_sent_before_the_script_has_run(page, server):
    assert [button.is_enabled() for button in page.all("section .primary")] == [True, True]
    page.execute_cdp_cmd("Network.enable", {})
    page.execute_cdp_cmd("Network.setBlockedURLs", {"urls": ["*/main.js"]})
    try:
        page.get(server.url)
    finally:
        page.execute_cdp_cmd("Network.setBlockedURLs", {"urls": []})
    assert [button.is_enabled() for button in page.all("section .primary")] == [False, False]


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
    page.try_example("A negation")
    assert "didn't answer" in page.one("[role=alert]").text
