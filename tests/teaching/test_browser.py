"""The decks, the site and a running lesson, in a real browser with no network."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest
import slides
import website
from lessons import LESSONS, ROOT, cells, tags
from playwright.sync_api import expect, sync_playwright

SLIDE = """() => {
    const page = Reveal.getCurrentSlide().querySelector(".page");
    const boxes = [page, ...page.querySelectorAll("pre")];
    return {
        spills: boxes.some(e => e.scrollWidth > e.clientWidth || e.scrollHeight > e.clientHeight),
        figure: page.querySelector("img")?.clientHeight ?? 720,
        text: page.innerText,
        prose: [...page.querySelectorAll("p, li")].map(e => e.innerText).join(" "),
    }
}"""
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("BROWSER_PATH") or shutil.which("chromium")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, channel=None if program else "chrome")


@pytest.fixture
def page(browser):
    """A 16:9 window. A request that would leave this computer is stopped, and fails the test."""
    page, outside = browser.new_page(viewport={"width": 1280, "height": 720}), []
    remote = re.compile(r"^https?://(?!127\.0\.0\.1[:/])")
    page.route(remote, lambda route: (outside.append(route.request.url), route.abort()))
    yield page
    page.close()
    assert outside == []


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    slides.build(folder := tmp_path_factory.mktemp("slides"))
    return folder


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    website.build(folder := tmp_path_factory.mktemp("site"))
    return folder


@pytest.fixture
def lab(tmp_path):
    """The address of a JupyterLab on a copy of the lessons."""
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port, token = free.getsockname()[1], secrets.token_hex()
    options = [f"--port={port}", "--ip=127.0.0.1", f"--IdentityProvider.token={token}"]
    options += ["--no-browser", "--allow-root", "--expose-app-in-browser"]
    options += ["--LabApp.extension_manager=readonly"]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options],
        cwd=tmp_path / "notebooks",
        env=os.environ | {"JUPYTER_CONFIG_DIR": str(tmp_path / "settings")},
    )
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/lab/tree/{{}}?token={token}"
    finally:
        server.terminate()
        server.wait()


def answer_the_first_question(page):
    """Lesson 00's quiz: a wrong answer, and then the right one."""
    page.locator(".MCButton", has_text="99%").click()
    expect(page.get_by_text("No. It could be")).to_be_visible()
    page.locator(".MCButton", has_text="how rare").click()
    expect(page.get_by_text("Yes. The rarer")).to_be_visible()


@pytest.mark.parametrize("number", LESSONS)
def test_every_slide_fits_the_screen(number, decks, page):
    page.goto((decks / f"{LESSONS[number].stem}.html").as_uri())
    page.evaluate("() => MathJax.startup.promise")
    assert page.locator("[data-mjx-error]").count() == 0
    assert page.locator("img").count() == sum("alt" in cell.metadata for cell in cells(number))
    assert page.locator("aside.notes").count() > 5
    while page.evaluate("Reveal.getProgress()") < 1:
        page.keyboard.press("ArrowRight")
        slide = page.evaluate(SLIDE)
        assert not slide["spills"] and slide["figure"] > 330, slide["text"]
        assert "$" not in slide["prose"] and len(re.findall("[a-z]+", slide["prose"])) < 140
    assert slide["text"].startswith("Summary")


@pytest.mark.parametrize("number", LESSONS)
def test_every_lesson_is_whole_on_the_site(number, site, page):
    page.goto((site / "notebooks" / f"{LESSONS[number].stem}.html").as_uri())
    page.evaluate("() => window.MathJax?.startup.promise")  # a page with no formula loads none
    assert page.locator("article .math").count() == page.locator("article mjx-container").count()
    assert page.locator("[data-mjx-error]").count() == 0
    shown = page.locator("article img").evaluate_all("all => all.map(i => i.naturalWidth && i.alt)")
    assert shown == [cell.metadata.alt for cell in cells(number) if "alt" in cell.metadata]
    exercises = sum("exercise" in tags(cell) for cell in cells(number))
    assert page.locator("details:not([open]) summary", has_text="Solution").count() == exercises
    expect(page.locator(".Quiz")).to_have_count(3)
    code = page.locator("article .cell_input pre")
    assert code.evaluate_all("all => all.every(pre => pre.scrollWidth <= pre.clientWidth)")


def test_the_site_unfolds_answers_and_searches(site, page):
    page.goto((site / "notebooks" / "00_start_here.html").as_uri())
    solution = page.locator("details", has_text="np.abs(Z).max(axis=1)")
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_be_visible()
    answer_the_first_question(page)
    page.goto(f"{(site / 'search.html').as_uri()}?q=Epanechnikov")
    expect(page.locator("#search-results")).to_contain_text("Histograms and kernel density")


def test_a_student_moves_a_slider_solves_an_exercise_and_answers_the_quiz(lab, page):
    page.goto(lab.format(LESSONS["00"].name))
    expect(page.get_by_text("| Idle")).to_be_visible()
    page.evaluate("() => jupyterapp.commands.execute('notebook:run-all-cells')")

    picture = page.locator("img.widget-image")
    picture.scroll_into_view_if_needed()
    before = picture.screenshot()
    page.locator(".noUi-handle").click()
    page.keyboard.press("End")
    expect(page.locator(".widget-readout")).to_have_text(re.compile(r"1830|392"))
    for _ in range(100):
        if moved := picture.screenshot() != before:
            break
        page.wait_for_timeout(100)
    assert moved

    cell = page.locator(".jp-CodeCell", has_text="ex.flatter.check")
    expect(cell).to_contain_text("Not solved yet")
    for zeros, verdict in [(0, "Not yet. No hits, but an AUC of 0"), (999, "Correct.")]:
        body = f"[0] * n + [1] * n + [0] * {zeros}"
        cell.locator(".cm-content").fill(f"ex.flatter.check(lambda n: {body})")
        page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-OutputArea")).to_contain_text(verdict)

    answer_the_first_question(page)
