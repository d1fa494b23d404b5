"""A browser, and a person at it."""

import contextlib
import copy
import os
import shutil
import time

from playwright.sync_api import expect, sync_playwright

from proofbar.web.language import catalogue
from tests.support.bar import ok

SCREENS = {
    "phone": {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True},
    "desktop": {"viewport": {"width": 1280, "height": 800}},
}
SMALL = {"screen": "phone", "viewport": {"width": 320, "height": 568}}
DOUBLE_TAP_SECONDS = 0.55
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
    # Patience for a busy machine. Nothing is timed by it.
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**launch_options())


@contextlib.contextmanager
def firefox(path):
    """An ordinary Firefox, driven over WebDriver BiDi."""
    expect.set_options(timeout=30_000)
    offline = {"network.dns.disabled": True}
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(
            channel="moz-firefox", executable_path=path, firefox_user_prefs=offline
        )


class Patron:
    """One browser profile. It finds things by the words that a reader of its language sees."""

    def __init__(self, browser, bar, language="en", screen="phone", **options):
        self.bar, self.language, self.url = bar, language, bar.settings.get("public_url", bar.url)
        options = {"locale": _LOCALES[language], "timezone_id": "Asia/Shanghai"} | SCREENS[screen] | options
        self.context = self._own = browser.new_context(**options)
        self._open_tab()

    def _open_tab(self):
        self.page = self.context.new_page()
        self.errors, self.requests = [], []
        self._last_tap = (0, ""), 0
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

    def open(self, path):
        self.page.goto(self.url + path)

    def sign_in(self):
        self.page.goto(ok(self.bar.owner.post("/api/owner/link"))["url"])
        self.page.wait_for_url(lambda url: "/signin" not in url)

    def press(self, english, /, **values):
        name = self.reads(english, **values)
        button, link = (self.page.get_by_role(role, name=name, exact=True) for role in ("button", "link"))
        self.tap(button.or_(link).first)

    def tap(self, control, *, twice=False):
        """It first waits if the page would take it for the second half of a double tap."""
        control.scroll_into_view_if_needed()
        box, (then, when) = control.bounding_box(), self._last_tap
        spot = (box["y"] + box["height"] / 2, control.text_content())
        if abs(spot[0] - then[0]) < 50 or spot[1] == then[1]:
            self.pause(DOUBLE_TAP_SECONDS + when - time.monotonic())
        control.click(click_count=2 if twice else 1)
        self._last_tap = spot, time.monotonic()

    def pause(self, seconds=DOUBLE_TAP_SECONDS):
        self.page.wait_for_timeout(max(0, seconds) * 1000)

    def wait_until(self, holds):
        for _ in range(600):
            if holds():
                return
            self.pause(0.05)
        raise AssertionError("It never came to hold.")

    def switch_language(self):
        with self.page.expect_event("load"):
            self.page.locator("[data-language]").click()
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
        self.settle()

    def say(self, message):
        self.page.locator("#composer textarea").fill(message)
        self.press("Send")
        self.settle()

    def settle(self):
        self.page.locator("form[aria-busy=true]").wait_for(state="detached")
