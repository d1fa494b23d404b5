"""A browser, and a person at it."""

import contextlib
import copy
import os
import shutil
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from proofbar.web.language import catalogue
from tests.support.bar import ok

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
SMALL = {"screen": "phone", "viewport": {"width": 320, "height": 568}}
# Patience for a busy machine. Nothing is timed by it.
_PATIENCE_MS = 60_000
_WATCH = Path(__file__).with_name("page_watch.js")
_LOCALES = {"en": "en-GB", "zh": "zh-CN"}
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


def launch_options():
    """The browser in PROOF_TEST_CHROMIUM or on PATH, else Playwright's own."""
    path = os.environ.get("PROOF_TEST_CHROMIUM") or shutil.which("chromium")
    return {"executable_path": path, "args": _OFFLINE}


@contextlib.contextmanager
def chromium():
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**launch_options())


@contextlib.contextmanager
def firefox(path):
    """An ordinary Firefox, driven over WebDriver BiDi."""
    expect.set_options(timeout=_PATIENCE_MS)
    offline = {"network.dns.disabled": True}
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(
            channel="moz-firefox", executable_path=path, firefox_user_prefs=offline
        )


class Patron:
    """One browser profile. It finds things by the words that a reader of its language sees.

    Each action returns once the page has finished what the action began, on whichever page that ends.
    So open and tap through these methods: Playwright's own return while a request is still under way.
    """

    def __init__(self, browser, bar, language="en", screen="phone", **options):
        self.bar, self.language, self.url = bar, language, bar.settings.get("public_url", bar.url)
        options = {"locale": _LOCALES[language], "timezone_id": "Asia/Shanghai"} | SCREENS[screen] | options
        self.context = self._own = browser.new_context(**options)
        self.context.set_default_timeout(_PATIENCE_MS)
        self.context.add_init_script(path=_WATCH)
        self._open_tab()

    def _open_tab(self):
        self.page = self.context.new_page()
        self.errors, self.requests = [], []
        self.page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._own.close()

    def in_another_tab(self):
        other = copy.copy(self)
        other._open_tab()
        other._own = other.page
        return other

    def reads(self, english, /, **values):
        return catalogue(self.language).gettext(english) % values

    def open(self, address):
        """A path in the bar, or a whole URL."""
        self.page.goto(self.url + address if address.startswith("/") else address)
        self.settle()

    def reload(self):
        self.page.reload()
        self.settle()

    def go_back(self):
        self.page.go_back()
        self.settle()

    def sign_in(self):
        self.open(ok(self.bar.owner.post("/api/owner/link"))["url"])
        assert "/signin" not in self.page.url

    def control(self, english, /, **values):
        name = self.reads(english, **values)
        button, link = (self.page.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
        return button.or_(link).first

    def press(self, english, /, **values):
        self.tap(self.control(english, **values))

    def tap(self, control, *, twice=False):
        self.start(control, twice=twice)
        self.settle()

    def start(self, control, *, twice=False):
        """A tap whose answer the test holds back, so there is no end to wait for."""
        self._wait_for("takesANewTap")
        control.click(click_count=2 if twice else 1)

    def settle(self):
        self._wait_for("isAtRest")

    def _wait_for(self, condition):
        self.page.wait_for_function(f"() => window.{condition}?.()", polling=20)

    def wait_until(self, holds):
        for _ in range(_PATIENCE_MS // 50):
            if holds():
                return
            self.page.wait_for_timeout(50)
        raise AssertionError("It never came to hold.")

    def switch_language(self):
        with self.page.expect_event("load"):
            self.tap(self.page.locator("[data-language]"))
        self.language = "zh" if self.language == "en" else "en"

    @property
    def problem(self):
        return self.page.locator(".problem:not(:empty)")

    def unfold(self, english):
        self.tap(self.page.locator("summary").get_by_text(self.reads(english), exact=True))

    def field(self, english):
        return self.page.get_by_label(self.reads(english)).filter(visible=True).first

    def text(self, english, /, **values):
        return self.page.get_by_text(self.reads(english, **values)).filter(visible=True).first

    def start_chat(self, agent):
        self.open(f"/agents/{agent.id}/try")
        self.wait_for_model()

    def wait_for_model(self):
        expect(self.page.locator("#model")).not_to_have_value("")

    def hand(self, drink_id):
        """From the tray in Try it."""
        self.tap(self.page.locator(f"#tray [value={drink_id}]"))

    def say(self, message):
        self.page.locator("#composer textarea").fill(message)
        self.press("Send")
