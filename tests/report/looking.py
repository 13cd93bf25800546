"""What a reader gets from a page: on the clipboard, on paper, on a narrow screen and through assistive technology."""

from axe_playwright_python.sync_playwright import Axe

from tests.lab import require
from tests.lab.tools import run

PHONE = {"width": 360, "height": 700}
# Text that lies past the window's edge, or behind a scroll bar that runs sideways.
CUT_OFF = """() => [...document.body.querySelectorAll("*")]
    .filter((each) => each.checkVisibility() && !each.closest(".offscreen, #map"))
    .filter((each) => each.getBoundingClientRect().right > innerWidth + 1
        || (getComputedStyle(each).overflowX !== "visible" && !each.matches("input, select")
            && each.scrollWidth > each.clientWidth + 1))
    .map((each) => each.outerHTML.slice(0, 120))"""


def cut_off(page):
    return page.evaluate(CUT_OFF)


def copied(page, button):
    """Presses a Copy button, and returns what pasting then gives."""
    button.click()
    page.get_by_role("button", name="Copied").first.wait_for()
    field = page.evaluate_handle("document.body.appendChild(document.createElement('textarea'))").as_element()
    field.press("Control+V")
    pasted = field.input_value()
    field.evaluate("(field) => field.remove()")
    return pasted


def printed(page, folder):
    """The text of its sheets of A4."""
    page.pdf(path=folder / "printed.pdf", format="A4")
    return run(require("pdftotext", "apt install poppler-utils"), "-layout", folder / "printed.pdf", "-")


def unspaced(text):
    return "".join(text.split())


def serious_barriers(page):
    violations = Axe().run(page).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    return [(each["id"], node["html"]) for each in serious for node in each["nodes"]]


def open_rows(page):
    page.evaluate("document.querySelectorAll('.row [aria-expanded=false]').forEach((button) => button.click())")
