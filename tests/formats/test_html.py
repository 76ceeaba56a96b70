"""The HTML report, in Chromium."""

import shutil
from collections.abc import Iterator

import pytest
from playwright.sync_api import Page, sync_playwright
from scratch import ODD_NAMES, RACE, VERDICT, Scratch, program


@pytest.fixture(scope="module")
def page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()


def show(page: Page, tree: Scratch) -> None:
    """Opens the report, which must ask for nothing else and raise no complaint."""
    events: list[str] = []
    page.on("request", lambda request: events.append(request.url))
    page.on("console", lambda message: events.append(message.text))
    url = (tree.root / "report.html").as_uri()
    page.goto(url)
    assert events == [url]


def test_findings_are_ranked_and_linked(page: Page, tree: Scratch) -> None:
    tree.write("a.cu", program("mild", "34") + program("middle", "36") + program() + RACE)
    tree.lint("--format=html=report.html")
    show(page, tree)
    assert page.locator(".kernel b").all_inner_texts() == ["race", "flip", "middle", "mild"]
    page.locator("tbody a").nth(3).click()
    assert "2-way bank conflict" in page.locator("article:target h2").inner_text()
    assert page.evaluate("scrollY") > 0


def test_index_sorts_and_filters_without_a_script(page: Page, tree: Scratch) -> None:
    tree.write("a.cu", program("mild", "34") + program() + RACE)
    tree.lint("--format=html=report.html")
    show(page, tree)

    def shown() -> list[str]:
        """The kernels of the visible rows, from the top down."""
        rows = [(row.bounding_box(), row.locator("small").text_content()) for row in page.locator("tr.finding").all()]
        return [name or "" for _, name in sorted((box["y"], name) for box, name in rows if box)]

    assert shown() == ["race", "flip", "mild"]
    page.locator("label:has(#by-place)").click()
    assert shown() == ["mild", "flip", "race"]
    page.locator("label:has(#by-share)").click()
    assert shown() == ["flip", "mild", "race"]
    page.locator("label:has(#show-warning)").click()
    assert shown() == ["flip"]
    assert page.locator("article:visible").count() == 1


def test_source_diff_bank_maps_and_timing(page: Page, tree: Scratch) -> None:
    tree.write("a.cu", program())
    tree.with_verdicts([VERDICT], "--format=html=report.html")
    show(page, tree)
    assert page.locator("mark").inner_text() == "tile[threadIdx.x][threadIdx.y]"
    assert "tile[32][32];" in page.locator(".removed").inner_text() and page.locator(".added").count() == 1

    def spread(figure: int) -> list[int]:
        """In how many columns and rows the browser has drawn the map's cells."""
        boxes = [cell.bounding_box() for cell in page.locator(".banks").nth(figure).locator("rect").all()]
        return [len({box["x"] for box in boxes if box}), len({box["y"] for box in boxes if box})]

    assert (spread(0), spread(1)) == ([1, 32], [32, 1])
    before, after = (bar.bounding_box() for bar in page.locator(".timing rect").all())
    assert before and after and before["width"] / after["width"] == pytest.approx(1.5, abs=0.01)
    assert "1.50× (1.450 to 1.550)" in str(page.locator(".timing").text_content())
    assert "a <b>test</b> GPU" in page.locator("dl").inner_text()


def test_odd_text_stays_text_and_fits_a_phone(page: Page, odd_tree: Scratch) -> None:
    odd_tree.lint("--format=html=report.html")
    page.set_viewport_size({"width": 380, "height": 700})
    show(page, odd_tree)
    assert page.locator("script, img").count() == 0
    assert page.locator("article").count() == len(ODD_NAMES)
    assert any(place.startswith(ODD_NAMES[4]) for place in page.locator(".place").all_inner_texts())
    assert "</script></pre><script>alert(1)</script>" in page.locator(".source").first.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_clean_run_says_so(page: Page, tree: Scratch) -> None:
    tree.write("a.cu", program(width="33"))
    tree.lint("--format=html=report.html")
    show(page, tree)
    assert page.locator("h2").all_inner_texts() == ["No findings"]
