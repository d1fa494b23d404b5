"""What must hold of every form, however it is mistreated."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import Error, expect

from proofbar.service import housekeeping
from proofbar.service.access import sessions
from tests.support.bar import Bar, ok, recipe
from tests.support.browser import SMALL, Patron
from tests.support.filling import granted, row_counts, signed_in
from tests.support.form_finder import crawl
from tests.support.tour import consent_path, seat

# Changes every field that the owner can see. Addresses come last, since a preset may fill one in.
FILL = """(form, address) => {
    const set = (field, property, value) => {
        field[property] = value;
        for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, { bubbles: true }));
    };
    const fields = () => [...form.querySelectorAll("input[name], select[name], textarea[name]")]
        .filter((field) => field.checkVisibility() && !field.disabled && !("json" in field.dataset));
    for (const field of fields()) {
        const isNumber = field.type === "number" || ["decimal", "numeric"].includes(field.inputMode);
        const example = field.placeholder || "Quince";
        if (field.type === "checkbox") set(field, "checked", field.required || !field.checked);
        else if (field.type === "radio") set(field, "checked", true);
        else if (field.options) set(field, "selectedIndex", field.options.length - 1);
        else if (field.type === "range") set(field, "value", field.max);
        else if (field.type === "color") set(field, "value", "#aa5500");
        else if (isNumber) set(field, "value", field.value || field.min || "5");
        else if (field.type !== "password") set(field, "value", field.value ? `${field.value}2` : example);
    }
    for (const field of fields()) if (field.inputMode === "url") set(field, "value", address);
}"""
TYPED = """(form) => [...new FormData(form)].filter(([name]) => form.elements[name].type !== "password")"""
UNFOLD = """() => document.querySelectorAll("details").forEach((fold) => (fold.open = true))"""
INTERNALS = re.compile(r"\\u[0-9a-f]{4}|\b[bcdfghjkmnpqrstvwxz]{12}\b|iron-livered|[Bb]earer|validation")


def furnish(bar, provider, language):
    """A bar with something in every list, so that the lists' forms are there too."""
    now, agent = bar.clock(), seat(bar, provider, language)
    # The OAuth library judges a code by the real time.
    bar.clock.time = now
    agent.set(webhook={"url": f"{provider.origin}/hook"}, upstream={"extraBody": {"user": "用户"}})
    ok(bar.owner.post("/api/drinks", json={"name": "夜航", "recipe": recipe(gin=45)}))
    ok(bar.owner.post("/api/foods", json={"name": "Supper", "recipe": recipe(milk=100)}))
    ok(bar.owner.post("/api/ingredients", json={"name": "Home brew"}))
    ok(bar.owner.put("/api/people/me/state/energy", json={"band": "low"}))
    bar.link(drinkId="mojito", note="For later")
    agent.tool("proof_drink", drinkId="whisky")
    agent.hand(drinkId="negroni")
    granted(browser := signed_in(bar), agent)
    signed_in(bar)
    bar.clock.advance(minutes=1)
    unsensing = bar.add_agent(name="Second", person="sam")
    ok(bar.owner.put("/api/people/sam/state/mood", json={"band": "low"}))
    unsensing.set(person=None)
    browser.cookies["proofbar_language"] = language
    return crawl(browser, agent.id, "/", consent_path(bar), f"/agents/{unsensing.id}/person?off")


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.slow
def test_no_page_shows_an_internal_name(bar, provider, language):
    pages, forms = furnish(bar, provider, language)
    assert len(pages) > 20 and len(forms) > 25
    for path, html in pages.items():
        assert INTERNALS.findall(re.sub(r"<[^>]*>", " ", html)) == [], path


class Walk:
    """One form, taken through one mishap after another."""

    def __init__(self, patron, found, address):
        self.patron, self.page, self.found, self.address = patron, patron.page, found, address
        self.address_of_call = patron.url + found.call.partition(" ")[2]
        calls = f'[data-call="{found.call}"]'
        self.form = self.page.locator(f"form{calls}, form:has({calls})").nth(found.nth)
        own = self.form.locator(calls)
        usual = self.form.locator("button:not([type=button], [data-call])")
        self._buttons = own, usual.and_(self.form.locator(".primary")), usual

    def is_its_call(self, request):
        return f"{request.method} {request.url.removeprefix(self.patron.url)}" == self.found.call

    def sent(self):
        return sum(map(self.is_its_call, self.patron.requests))

    @property
    def button(self):
        return next(buttons for buttons in self._buttons if buttons.count()).first

    def begin(self):
        self.patron.open(self.found.path)
        self.page.evaluate(UNFOLD)
        self.form.evaluate(FILL, self.address)
        self.patron.settle()
        self.typed = self.form.evaluate(TYPED)
        self.patron.requests.clear()

    def check_kept(self, mishap):
        self.page.evaluate(UNFOLD)
        assert self.form.evaluate(TYPED) == self.typed, f"{mishap} loses what was typed"

    def press(self, *, twice=False):
        asks = self.button.evaluate("(button) => button.dataset.confirm ?? button.form.dataset.confirm")
        self.patron.tap(self.button, twice=twice)
        if asks:
            self.patron.tap(self.page.locator("#confirm .primary"), twice=twice)

    def answered(self):
        return self.page.expect_response(lambda response: self.is_its_call(response.request))

    def lose_answers(self):
        """Each request arrives. Only the news that the session has ended comes back."""

        def lose(route):
            answer = route.fetch()
            return route.fulfill(response=answer) if answer.status == 401 else route.abort()

        self.page.route(self.address_of_call, lose)

    def reload_and_back(self):
        self.patron.reload()
        self.check_kept("A reload")
        self.patron.open("/healthz")
        self.patron.go_back()
        self.check_kept("Back")
        assert self.sent() == 0

    def enter(self):
        field = self.form.locator("input:not([type=hidden])").filter(visible=True).first
        if not field.count():
            return
        has_choices = self.form.locator("button[value]:not([type=button])").count()
        held = []
        self.page.route(self.address_of_call, lambda route: held.append(route))
        for _ in range(2):
            field.press("Enter")
        self.page.keyboard.press("Escape")
        self.patron.wait_until(lambda: held or self.form.get_attribute("aria-busy") != "true")
        for route in held:
            route.abort()
        self.patron.settle()
        self.page.unroute_all()
        assert self.sent() <= (0 if has_choices else 1), "Enter chooses, or sends twice"
        self.check_kept("Enter")
        self.patron.requests.clear()

    def double_tap(self):
        with self.answered() as answer:
            self.press(twice=True)
        assert answer.value.ok, f"refused with {answer.value.status}"
        assert self.sent() == 1, "a double tap sends twice"

    def expired_session_then_dropped_answer(self):
        bar, page = self.patron.bar, self.page
        (session,) = (each for each in page.context.cookies() if each["name"] == sessions.COOKIE)
        sessions.end(bar.ctx, session["value"])
        self.lose_answers()
        self.press()
        if self.found.call != "POST /signout":
            page.locator("dialog[open] [name=key]").fill(bar.owner_key)
            page.keyboard.press("Enter")
            self.patron.settle()
        expect(self.form).to_contain_text(page.locator("body").get_attribute("data-offline"))
        page.unroute_all(behavior="wait")
        self.check_kept("A lost answer")
        with self.answered() as answer:
            self.press()
        assert answer.value.ok, f"a second try is refused with {answer.value.status}"


def copy_store(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def effects_on(bar):
    return {name: rows for name, rows in row_counts(bar).items() if name != "receipts"}


@pytest.mark.browser
@pytest.mark.timeout(1200)
@pytest.mark.parametrize(("half", "language", "screen"), [(0, "en", {"screen": "desktop"}), (1, "zh", SMALL)])
def test_every_form_does_one_thing_and_loses_nothing(
    browser, tmp_path, provider, monkeypatch, half, language, screen
):
    # The first round of pruning adds a row of its own, at whichever form the walk has reached.
    monkeypatch.setattr(housekeeping, "FIRST_AFTER_SECONDS", 3600)
    faults, before = [], tmp_path / "before.db"
    with Bar(tmp_path / "home", database_url=None) as bar:
        store = bar.ctx.settings.database_file
        _, forms = furnish(bar, provider, language)
        with Patron(browser, bar, language, reduced_motion="reduce", **screen) as patron:
            patron.sign_in()
            cookies = patron.context.cookies()
            copy_store(store, before)

            def start_over(walk):
                patron.page.unroute_all(behavior="ignoreErrors")
                patron.open("/healthz")
                patron.page.evaluate("sessionStorage.clear()")
                copy_store(before, store)
                patron.context.clear_cookies()
                patron.context.add_cookies(cookies)
                walk.begin()

            for found in forms[half::2]:
                walk = Walk(patron, found, provider.url)
                try:
                    start_over(walk)
                    walk.reload_and_back()
                    walk.enter()
                    walk.double_tap()
                    once = effects_on(bar)
                    start_over(walk)
                    walk.expired_session_then_dropped_answer()
                    assert effects_on(bar) == once, "a second try does it again"
                except (AssertionError, Error) as fault:
                    faults.append(f"{found}: {str(fault)[:400]}")
            faults += [line for line in patron.errors if "Failed to load resource" not in line]
    assert not faults, "\n".join(faults)
