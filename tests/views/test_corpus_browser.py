"""The index in Chromium."""

import json

import pytest
from support import tokenised

from discas.core.values import Analysis, Relation
from discas.views.corpus import index
from discas.views.html import analysis, comparison

CONCESSION = "Comparison.Concession.Arg2-as-denier"


def essay(metadata, *relations):
    """Five words for each (connective, sense, confidence), the last of them its own number."""
    document = tokenised(
        " ".join(f"We went {own[0]} stayed {n}." for n, own in enumerate(relations))
    )
    document.metadata = metadata
    document.relations = [
        Relation("Explicit", (at + 2,), (at, at + 1), (at + 3,), (sense,), "", confidence)
        for at, (_, sense, confidence) in zip(range(0, 6000, 6), relations, strict=False)
    ]
    return document


@pytest.fixture
def corpus(page, publish):
    but, so = ("but", CONCESSION, 0.95), ("so", "Contingency.Cause.Result", 0.5)
    because = ("because", "Contingency.Cause.Reason", None)
    documents = {
        "ann": essay({"grade": "A"}, but, ("But", CONCESSION, 0.6), so, but),
        "late/bo": essay({"grade": "B"}, because, ("soon", "Temporal.Asynchronous", 0.9), but, so),
        "cy": essay({}, so),
    }
    page.goto(publish(documents))
    return page


def settled(page):
    page.evaluate("new Promise(done => setTimeout(done))")
    return page


def search(page, query):
    page.get_by_label("Search").fill(query)
    return settled(page).locator(".hit b").all_text_contents()


def bars(page, chart):
    shown = settled(page).locator(f"#{chart} .bar > *").all_text_contents()
    return dict(zip(shown[::2], map(int, shown[1::2]), strict=True))


def rows(page, section):
    cells = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    return settled(page).locator(f"#{section} tbody tr").evaluate_all(cells)


def test_a_search_takes_a_connective_or_any_part_of_a_sense(corpus):
    assert search(corpus, " BUT ") == ["but", "But", "but", "but"]
    assert search(corpus, "so") == ["so", "so", "so"]
    assert search(corpus, "soo") == ["soon"]
    assert search(corpus, "reason") == ["because"]
    assert search(corpus, "contingency.cause") == ["so", "because", "so", "so"]
    assert search(corpus, "(") == search(corpus, "lest") == []
    assert corpus.locator("#hits output").inner_text() == "none found"


def test_a_word_that_is_a_connective_and_a_sense_finds_both(page, publish):
    cause, so = ("cause", "Expansion.Conjunction", None), ("so", "Contingency.Cause.Result", None)
    page.goto(publish({"talk": essay({}, cause, so, ("but", CONCESSION, None))}))
    assert search(page, "cause") == ["cause", "so"]


def test_a_hit_leads_to_its_relation_and_back_to_the_search(corpus):
    search(corpus, "concession")
    corpus.locator(".hit").last.click()
    corpus.locator("#r3.connective").wait_for()
    assert corpus.url.endswith("/late/bo.html#r3")
    corpus.go_back()
    assert corpus.get_by_label("Search").input_value() == "concession"
    assert corpus.locator(".hit").count() == 4
    corpus.go_forward()
    corpus.locator("footer").get_by_role("link", name="All documents").click()
    assert [row[0] for row in rows(corpus, "documents")] == ["ann", "late/bo", "cy"]


def test_the_charts_count_what_passes_the_filters(corpus):
    assert bars(corpus, "connective") == {"but": 4, "so": 3, "because": 1, "soon": 1}
    widths = corpus.locator("#connective .bar").evaluate_all("all => all.map(e => e.style.cssText)")
    assert widths[:2] == ["--share: 100%;", "--share: 75%;"]
    corpus.get_by_label("Level").select_option("1")
    assert bars(corpus, "sense") == {"Comparison": 4, "Contingency": 4, "Temporal": 1}
    corpus.get_by_label("Least confidence").fill("0.9")
    assert bars(corpus, "connective") == {"but": 3, "because": 1, "soon": 1}
    corpus.get_by_role("button", name="Contingency").click()
    assert bars(corpus, "connective") == {"because": 1}
    assert bars(corpus, "sense") == {"Comparison": 3, "Contingency": 1, "Temporal": 1}
    assert [row[0] for row in rows(corpus, "documents")] == ["late/bo"]
    corpus.get_by_title("Remove this filter").click()
    assert bars(corpus, "type") == {"Explicit": 5}


def test_groups_have_rates_per_thousand_words(corpus):
    corpus.get_by_label("Group by").select_option("grade")
    search(corpus, "concession")
    assert rows(corpus, "groups") == [
        ["A", "1", "20", "3", "150.00"],
        ["B", "1", "20", "1", "50.00"],
        ["(none)", "1", "5", "0", "0.00"],
    ]
    corpus.get_by_role("button", name="B", exact=True).click()
    assert [row[0] for row in rows(corpus, "documents")] == ["grade: B", "late/bo"]
    assert bars(corpus, "connective") == {"but": 1}


def test_many_numbers_are_grouped_in_ranges_and_many_hits_come_in_pages(page, publish):
    so = ("so", "Contingency.Cause.Result", None)
    page.goto(publish({f"e{mark}": essay({"mark": mark}, so, so) for mark in range(1, 25)}))
    page.get_by_label("Group by").select_option("mark")
    ranges = [" ".join(row[:2]) for row in rows(page, "groups")]
    assert ranges == ["1 to 6 6", "7 to 12 6", "13 to 18 6", "19 to 24 6"]
    assert len(search(page, "so")) == 25
    page.get_by_role("button", name="Show more (23 left)").click()
    assert page.locator(".hit").count() == 48


def test_a_column_sorts_the_documents(corpus):
    for expected in (["20", "20", "5"], ["5", "20", "20"]):
        corpus.get_by_role("button", name="Words").click()
        assert [row[1] for row in rows(corpus, "documents")] == expected


def test_links_are_charted_and_the_releases_pages_stay_listed(page, publish, story_with_tree):
    stored = {"opening": "Long ago", "counts": {"Tokens": 9, "EDUs": 2, "Relations": 1}}
    page.goto(publish({"new": story_with_tree}, [("old", json.dumps(stored).encode())]))
    assert [row[:5] for row in rows(page, "documents")] == [
        ["old", "9", "2", "1", ""],
        ["new", "", "6", "3", "17"],
    ]
    assert "Not searched or counted: 1 of" in page.locator("#unsearched").inner_text()
    assert bars(page, "link")["circumstance"] == 1
    page.get_by_label("Least confidence").fill("0.85")
    assert "circumstance" not in bars(page, "link")


def test_the_index_of_a_comparison_searches_the_errors(page, story, tmp_path):
    predicted = story.copy()
    predicted.relations = [story.relations[0]._replace(arg1=(7,)), story.relations[1]]
    compared = comparison(story, predicted)
    (tmp_path / "story.html").write_text(compared.html, encoding="utf-8")
    (tmp_path / "index.html").write_bytes(b"".join(index([("story", compared.entry)])[1]))
    page.goto((tmp_path / "index.html").as_uri())
    assert bars(page, "error") == {"missed": 1, "wrong Arg1": 1}
    page.get_by_role("button", name="missed 1").click()
    page.locator(".hit").click()
    assert page.locator(".active .verdict").inner_text() == "✗ missed"


def test_a_phone_shows_each_groups_rate_without_scrolling(corpus):
    corpus.set_viewport_size({"width": 360, "height": 600})
    corpus.get_by_label("Group by").select_option("grade")
    box = corpus.locator("td.overall").first.bounding_box()
    assert box["x"] + box["width"] <= 360


def test_many_documents_come_in_steps_and_all_are_listed_without_scripts(page, browser, tmp_path):
    entry = analysis(essay({}, ("so", "Contingency.Cause.Result", None))).entry
    file = tmp_path / "index.html"
    file.write_bytes(b"".join(index([(f"e{number}", entry) for number in range(130)])[1]))
    page.goto(file.as_uri())
    assert page.locator("#documents a:visible").count() == 100
    assert bars(page, "connective") == {"so": 130}
    page.get_by_role("button", name="Show more (30 left)").click()
    assert page.locator("#documents a:visible").count() == 130
    with browser.new_page(java_script_enabled=False) as plain:
        plain.goto(file.as_uri())
        assert plain.locator("#documents a:visible").count() == 130


def test_the_filter_goes_by_what_is_counted_and_each_group_says_its_share(page, publish):
    def written(grade, *confidences):
        document = essay({"grade": grade}, *[("so", "Contingency.Cause.Result", 1)] * 2)
        first, second = (own[:6] for own in document.relations)
        implicit = Relation("Implicit", (), (0,), (4,), ("Expansion.Conjunction",), "", 0.3)
        document.relations = [Relation(*first, *confidences), Relation(*second, 0.6), implicit]
        return document

    page.goto(publish({"run-on": written("A", 0.9, 0.1, 0.5), "tidy": written("B", 0.7, 1, 1)}))
    page.get_by_label("Group by").select_option("grade")
    assert bars(page, "sense") == {"Contingency.Cause": 4}
    assert bars(page, "other") == {"Expansion.Conjunction": 2}
    page.get_by_label("Least confidence").fill("0.8")
    assert (bars(page, "connective"), bars(page, "sense")) == ({"so": 1}, {})
    assert [row[3:] for row in rows(page, "groups")] == [
        ["1 of 2 (50%)", "100.00", "0 of 1 (0%)", "0.00"],
        ["0 of 2 (0%)", "0.00", "0 of 1 (0%)", "0.00"],
    ]
    page.get_by_label("Doubtful only").check()
    assert bars(page, "type") == {"Explicit": 3, "Implicit": 2}


def test_unlike_analyses_are_named_and_never_pooled(page, publish):
    documents = {name: essay({}, ("so", CONCESSION, None)) for name in ("a", "b", "c", "d")}
    for name, pipeline in zip("abc", ("en", "en", "fast-en"), strict=True):
        documents[name].analysis = Analysis("0.3.0", pipeline, pipeline)
    documents["d"].analysis = Analysis("0.3.0", "en", "en", {"detected_language": "fr"})
    page.goto(publish(documents))
    assert bars(page, "connective") == {"so": 2}
    assert page.locator("#origin").inner_text() == "Analysed by en (discas 0.3.0, fingerprint en)."
    assert page.locator("#misread").inner_text().endswith("wrong language: d.")
    page.get_by_label("Count the analysis").select_option("fast-en")
    assert bars(page, "connective") == {"so": 1}
    page.get_by_role("link", name="c", exact=True).click()
    assert page.locator(".analysis").inner_text().startswith("Analysed by fast-en (discas 0.3.0")


def test_a_bar_opens_what_it_counts_and_a_connective_may_have_parts(page, publish, story):
    shallow = essay({}, ("if", "Contingency.Condition", None))
    page.goto(publish({"story": story, "shallow": shallow}))
    assert search(page, "if then") == ["If"]
    search(page, "")
    page.get_by_label("Level").select_option("3")
    assert bars(page, "sense")["Contingency.Condition"] == 1
    page.get_by_role("button", name="Contingency.Condition 1").click()
    assert settled(page).locator(".hit b").all_text_contents() == ["if"]


def test_a_long_list_of_hits_is_legible_and_back_returns_to_its_place(page, publish):
    page.set_viewport_size({"width": 820, "height": 500})
    page.goto(publish({"long": essay({}, *[("so", CONCESSION, None)] * 60)}))
    search(page, "so")
    page.get_by_role("button", name="Show more (35 left)").click()
    hit = page.locator(".hit").nth(50)
    hit.scroll_into_view_if_needed()
    before = hit.bounding_box()
    assert hit.locator(".context").bounding_box()["width"] > 400
    hit.click()
    page.locator("#r51.connective").wait_for()
    page.go_back()
    assert hit.bounding_box() == pytest.approx(before, abs=1)


def test_a_comparison_charts_the_confusion_and_counts_only_what_was_scored(page, story, tmp_path):
    predicted = story.copy()
    predicted.relations = [story.relations[0]._replace(senses=(CONCESSION,)), *story.relations[1:]]

    def show(name, compared):
        (tmp_path / name).write_bytes(b"".join(index([("story", compared.entry)])[1]))
        page.goto((tmp_path / name).as_uri())

    show("all.html", comparison(story, predicted))
    assert bars(page, "confusion") == {"Temporal.Synchronous → Comparison.Concession": 1}
    show("edus.html", comparison(story, predicted, {"EDU"}))
    assert "Relation errors" not in page.locator("body").inner_text()


def test_many_short_pages_share_their_style_and_script(page, publish, story_with_tree, tmp_path):
    row, long = essay({}, ("so", CONCESSION, None)), essay({}, *[("so", CONCESSION, None)] * 60)
    short = {f"row{number}": row for number in range(200)}
    address = publish({"in/story": story_with_tree, "long": long, **short})
    assert (tmp_path / "row1.html").stat().st_size < 4000
    assert "<style>" in (tmp_path / "long.html").read_text(encoding="utf-8")
    page.goto(address.replace("index.html", "in/story.html#r1"))
    page.locator("#r1.connective").wait_for()
    assert page.locator(".row").count() == 7
    assert page.locator(".edu").first.evaluate("e => getComputedStyle(e).borderStyle") == "solid"
