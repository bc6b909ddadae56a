"""Drives the page in Chromium, against the real command."""

import io
import re
import shutil
import signal
import subprocess
import sys

import pypdf
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.advice.test_documents import pdf, word

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def url(model_path, onet):
    command = [sys.executable, "-m", "cddgen", "serve", model_path, "--onet", onet, "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
        finally:
            server.send_signal(signal.SIGINT)
        # It has logged nothing since it gave its address.
        assert (server.stdout.read(), server.wait()) == ("", 0)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def page(browser, url):
    page, requested, errors = browser.new_page(), [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(url)
    yield page
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie") == "0"
    page.close()
    assert errors == []
    assert [own for own in requested if not own.startswith(url)] == []


def tags(page, kind):
    return page.locator(f".tag.{kind} .name")


def test_from_a_text_to_a_saved_plan(page):
    page.fill(
        "#text", "Spark, Scala, CSS3, juggling. I have never used Java and want to learn Kafka."
    )
    expect(tags(page, "held")).to_have_text(["spark", "scala", "css"])
    expect(tags(page, "denied")).to_have_text(["java"])
    expect(tags(page, "wished")).to_have_text(["kafka"])
    expect(page.locator(".profession").first).to_contain_text("Data engineer")

    page.get_by_label("Remove spark").click()
    page.get_by_label("Remove scala").click()
    expect(page.get_by_text("Little was understood")).to_be_visible()
    page.locator(".profession", has_text="Designer").click()
    expect(page.locator("#plan-title")).to_have_text("Plan: Designer")
    page.get_by_role("checkbox", name="figma").check()
    expect(page.locator(".fit .figure")).to_contain_text("→")
    before, after = map(int, re.findall(r"\d+", page.locator(".fit .figure").inner_text()))
    assert 0 < before < after

    with page.expect_download() as saving:
        page.get_by_text("Save plan").click()
    assert "☑&nbsp;figma" in saving.value.path().read_text("utf-8")
    (printed,) = pypdf.PdfReader(io.BytesIO(page.pdf())).pages
    assert "figma" in printed.extract_text().replace("ﬁ", "fi")
    assert "Add a skill" not in printed.extract_text()

    page.get_by_text("New client").click()
    expect(page.get_by_text("Try an example")).to_be_visible()
    assert "juggling" not in page.content()


def test_by_keyboard_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.get_by_text("Try an example")).to_be_visible()
    for _ in range(4):
        page.keyboard.press("Tab")
    page.keyboard.type("exc")
    expect(page.get_by_role("option")).to_have_text(["excel"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(tags(page, "held")).to_have_text(["excel"])

    page.locator("#goal").fill("electrician")
    page.keyboard.press("Enter")
    expect(page.locator("#plan")).to_contain_text("From O*NET")
    box = page.get_by_role("checkbox", name="Cable Sizer")
    box.press("Space")
    expect(page.locator("#sheet")).to_contain_text("☑ Cable Sizer")
    expect(box).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_cv_is_chosen_or_dropped(page):
    def choose(content):
        page.set_input_files("#file", {"name": "cv", "mimeType": "text/plain", "buffer": content})

    choose(word())
    expect(tags(page, "held")).to_have_text(["figma"])
    choose(pdf("1"))
    expect(page.locator("#file-error")).to_contain_text("probably a scan")
    expect(tags(page, "held")).to_have_text(["figma"])

    transfer = page.evaluate_handle(
        """bytes => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], "cv.pdf"));
            return transfer;
        }""",
        list(pdf()),
    )
    page.dispatch_event("#text", "drop", {"dataTransfer": transfer})
    expect(tags(page, "held")).to_have_text(["python", "sql"])
    expect(page.locator("#file-error")).to_be_hidden()


def test_text_stays_text_and_a_failure_can_be_retried(page):
    markup = "<img src=x><h1>juggling</h1>"
    page.locator("#goal").fill(markup)
    page.keyboard.press("Enter")
    expect(page.locator("#goal-note")).to_contain_text(markup)
    assert page.locator("main img, main h1").count() == 0

    page.route("**/api/advice", lambda route: route.abort())
    page.fill("#text", "wiring, conduit bending")
    expect(page.locator("#error")).to_contain_text("cannot be reached")
    page.unroute("**/api/advice")
    page.get_by_text("Try again").click()
    expect(page.locator("#professions")).to_contain_text("there is no advice")
    expect(page.locator("#plan-card")).to_be_hidden()
