"""What must hold of every page, checked along one tour of them all."""

import pytest

from tests.support.browser import Patron
from tests.support.components import installed
from tests.support.tour import seat, tour

pytestmark = pytest.mark.browser

REFUSED_ON_PURPOSE = {"signin-wrong", "not-found", "mix-too-much", "model-refused"}

# Over a gradient axe judges no contrast at all, so the lamp's glow is switched off for it.
SERIOUS_FINDINGS = """async () => {
    document.body.style.backgroundImage = "none";
    return (await axe.run()).violations
        .filter((rule) => ["serious", "critical"].includes(rule.impact))
        .flatMap((rule) => rule.nodes.map((node) => `${rule.id}: ${node.html.slice(0, 120)}`));
}"""

# Tab stops at one radio button of a group; the arrow keys do the rest.
WATCH_FOCUS = """() => {
    const scope = document.querySelector("dialog[open]") ?? document;
    const stop = (control) => (control.type === "radio" ? control.name : control);
    const shown = [...scope.querySelectorAll("a, button, input, select, textarea, summary")]
        .filter((control) => control.checkVisibility());
    window.unreached = new Set(shown.map(stop));
    document.onkeyup = () => {
        const control = document.activeElement;
        const ringed = getComputedStyle(control.closest(".chip") ?? control).outlineStyle !== "none";
        if (ringed) unreached.delete(stop(control));
    };
    return shown.length;
}"""


@pytest.fixture(scope="module")
def axe():
    return (installed("axe-core") / "node_modules/axe-core/axe.min.js").read_text("utf-8")


def out_of_the_keyboards_reach(page):
    for _ in range(page.evaluate(WATCH_FOCUS) + 3):
        page.keyboard.press("Tab")
    return page.evaluate("[...unreached].map((control) => control.outerHTML ?? control)")


@pytest.mark.timeout(1200)
@pytest.mark.parametrize(("language", "screen"), [("en", "phone"), ("zh", "desktop")])
def test_every_page_is_accessible_still_and_quiet(browser, bar, provider, axe, language, screen):
    faults = {}
    with Patron(browser, bar, language, screen, reduced_motion="reduce") as patron:
        page = patron.page
        if screen == "phone":
            page.set_viewport_size({"width": 320, "height": 640})
        for name in tour(patron, provider):
            page.evaluate(axe)
            faults[name] = {
                "axe": page.evaluate(SERIOUS_FINDINGS),
                "moving": page.evaluate("document.getAnimations().length"),
                "too wide": page.evaluate("document.body.scrollWidth") > page.viewport_size["width"],
                "unreachable": out_of_the_keyboards_reach(page),
                "console": [
                    line
                    for line in patron.errors
                    if name not in REFUSED_ON_PURPOSE or "status of" not in line
                ],
            }
            patron.errors.clear()
    assert len(faults) > 30
    assert [
        (name, kind, found) for name, kinds in faults.items() for kind, found in kinds.items() if found
    ] == []


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_bars_first_load_is_under_200_kb(browser, bar, provider, language):
    seat(bar, provider, language)
    with Patron(browser, bar, language) as patron:
        patron.context.request.post(f"{bar.url}/signin", data={"key": bar.owner_key})
        patron.page.goto(bar.url, wait_until="networkidle")
        assert patron.page.locator(".shelves .glass").count() >= 40
        sizes = [request.sizes() for request in patron.requests]
    loaded = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
    print(f"{loaded} bytes in {len(sizes)} requests")
    assert 20_000 < loaded < 200_000
