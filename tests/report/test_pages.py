import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from tests.lookup import lookup_network
from xlmr_transfer.report.details import Details
from xlmr_transfer.report.runs import write_report
from xlmr_transfer.scoring.results import Results, show_difference

MARKUP = "</p><script>window.ran=1</script><b>$x^$"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file. The page may have no script error, and ask for nothing but itself."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    yield lambda path: page.goto(path.as_uri()) and page
    page.close()
    assert faults == []


def test_the_ladder_comes_first_with_its_intervals(visit, tiny_run):
    page, results = visit(tiny_run.report), tiny_run.results
    steps = [card.splitlines()[0] for card in page.locator(".card").all_inner_texts()]
    assert page.inner_text("h1") == "What helped" and steps == [
        "the donors alone",
        "+ your labels",
        "+ embedding surgery",
    ]
    assert page.locator("#advice li").all_inner_texts() == results.advice != []
    difference = results.tests["starter"]["ru"]["wechsel"]["difference"]
    assert f"{100 * difference['low']:+.1f} to {100 * difference['high']:+.1f}" in page.inner_text(".card:last-child")
    assert show_difference(difference) in page.inner_text("table")
    assert page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth > 0)") == [True] * 4


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_never_scrolls_sideways(visit, tiny_run, width):
    page = visit(tiny_run.report)
    page.set_viewport_size({"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def sentence(lang, word, gold, found):
    return {"lang": lang, "tokens": [word, "tu"], "spans": {"gold": gold, "control": found}}


def report_with(tiny_run, folder, **changes):
    shutil.copy(tiny_run.folder / "results.json", folder)
    replace(Details.load(tiny_run.folder / "details.json"), **changes).save(folder / "details.json")
    return write_report([folder])


def test_sentences_filter_by_language_and_by_error(visit, tiny_run, tmp_path):
    person, place = [[0, 1, "PER"]], [[0, 1, "LOC"]]
    sentences = [
        sentence("pl", "Jan", person, []),
        sentence("pl", "Ewa", person, place),
        sentence("cs", "Petr", person, []),
    ]
    page = visit(report_with(tiny_run, tmp_path, sentences=sentences))

    def shown():
        return page.locator(".sentence:visible p:first-child mark").all_inner_texts()

    page.select_option("#kind", "missed")
    assert shown() == ["Jan", "Petr"]
    page.select_option("#lang", "pl")
    assert shown() == ["Jan"] and page.inner_text("#shown") == "1"
    page.select_option("#kind", "")
    assert shown() == ["Jan", "Ewa"]


def test_corpus_text_stays_text_in_a_report(visit, tiny_run, tmp_path):
    edit = {"lang": MARKUP, "piece": MARKUP, "source_pieces": [MARKUP], "weights": [1]}
    path = report_with(
        tiny_run,
        tmp_path,
        sentences=[sentence(f'">{MARKUP}', MARKUP, [[0, 1, f'">{MARKUP}']], [])],
        edits={"wechsel": {"counts": {MARKUP: 1}, "sample": [edit]}},
        losses={f"{MARKUP}: {MARKUP}": [1.0]},
    )
    page = visit(path)
    assert page.inner_text(".sentence mark") == MARKUP and page.evaluate("window.ran") is None


def test_tag_writes_the_same_highlighting(visit, command, tmp_path):
    lookup_network().save(tmp_path / "model")
    (tmp_path / "a.txt").write_text(f"Anna Kowalska zna {MARKUP}  Kraków.\n")
    command("tag", tmp_path / "model", tmp_path / "a.txt", "--format", "html", "-o", tmp_path / "a.html")
    page = visit(tmp_path / "a.html")
    assert page.inner_text(".line") == f"Anna Kowalska zna {MARKUP}  Kraków."
    assert page.locator("mark[data-type=PER]").all_inner_texts() == ["Anna Kowalska"]


def test_the_verdict_passes_over_a_method_that_changed_nothing(tiny_run):
    assert replace(tiny_run.results, selection={"control": 0.8, "guarded": 0.8, "wechsel": 0.5}).rival == "wechsel"


def test_the_command_rebuilds_the_same_page(command, tiny_run, tmp_path):
    assert command("report", tiny_run.folder, "-o", tmp_path / "again.html")[0] == 0
    assert (tmp_path / "again.html").read_text() == tiny_run.report.read_text()


def test_a_comparison_says_when_runs_were_scored_on_other_sentences(command, tiny_run, tmp_path):
    other = Results.load(tiny_run.folder / "results.json")
    for support, warns in ((57, False), (5, True)):
        other.tests["starter"]["ru"]["control"]["support"] = support
        other.save(tmp_path / "other" / "results.json")
        command("report", tiny_run.folder, tmp_path / "other", "-o", tmp_path / "both.html")
        page = (tmp_path / "both.html").read_text()
        assert "other: wechsel" in page and ("do not compare" in page) == warns


def test_a_folder_with_no_run_is_named(command, tmp_path):
    status, _, errors = command("report", tmp_path)
    assert status == 1 and "has no results.json" in errors and not list(tmp_path.iterdir())
