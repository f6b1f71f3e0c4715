"""Steps that browser tests share."""

from axe_playwright_python.sync_playwright import Axe


def press(page, name, role="button"):
    """Playwright waits for a new page's HTML alone, and its scripts and styles come later."""
    page.wait_for_load_state()
    page.get_by_role(role, name=name).first.click()
    page.wait_for_load_state()


def follow(page, name):
    press(page, name, "link")


def audit(page, **options):
    """No serious accessibility fault, and nothing wider than the screen."""
    page.wait_for_load_state()
    faults = Axe().run(page, **options).response["violations"]
    serious = [each for each in faults if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
