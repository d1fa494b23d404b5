"""Make the pictures in docs/images. Run from the checkout: uv run python -m scripts.screenshots

The pages are real. The companion's replies are scripted, and come from the tests' mock provider.
"""

import base64
import tempfile
from pathlib import Path

from tests.support.bar import Bar
from tests.support.browser import Patron, chromium
from tests.support.provider import Provider
from tests.support.tour import NOTES, drink_on, exchange, seat

IMAGES = Path(__file__).parent.parent / "docs" / "images"
STRIPS = {"bar": ("menu", "drink", "chat", "tonight"), "more": ("mix", "link", "blackout", "person")}

STYLE = """
body { display: flex; gap: 28px; width: max-content; margin: 0; padding: 36px; background: #241a13 }
img { width: 390px; border: 1px solid #e0b06640; border-radius: 30px; box-shadow: 0 18px 40px #0009 }
"""


def scenes(patron, provider):
    bar, page = patron.bar, patron.page
    agent = seat(bar, provider, patron.language)
    patron.sign_in()
    yield "menu"
    patron.open("/drinks/negroni")
    yield "drink"
    patron.open("/mix?with=gin:40&with=blue_curacao:20&with=tonic:130&with=ice:100")
    yield "mix"
    patron.open(bar.link(drinkId="cosmopolitan", note=NOTES[patron.language]))
    page.locator("h1").wait_for()
    yield "link"

    patron.start_chat(agent)
    patron.hand("negroni")
    exchange(patron, provider, 0)
    bar.clock.advance(minutes=6)
    exchange(patron, provider, 1)
    for fold in patron.page.locator(".aside summary").all():
        patron.tap(fold)
    yield "chat"
    drink_on(agent, "whisky", "long_island", "martini", "old_fashioned", "baijiu")
    exchange(patron, provider, 2)
    patron.press("You")
    yield "person"
    bar.clock.advance(minutes=20)
    patron.press("Companion")
    yield "tonight"
    bar.clock.advance(hours=5)
    patron.start_chat(agent)
    exchange(patron, provider, 3)
    yield "blackout"


def photograph(browser, language):
    shots = {}
    with (
        tempfile.TemporaryDirectory() as home,
        Bar(Path(home)) as bar,
        Provider() as provider,
        Patron(browser, bar, language, device_scale_factor=2, reduced_motion="reduce") as patron,
    ):
        for name in scenes(patron, provider):
            patron.page.mouse.move(0, 0)
            patron.page.wait_for_load_state("networkidle")
            shots[name] = base64.b64encode(patron.page.screenshot()).decode()
    return shots


def main():
    IMAGES.mkdir(exist_ok=True)
    with chromium() as browser:
        for language in ("en", "zh"):
            shots, sheet = photograph(browser, language), browser.new_page(device_scale_factor=1.2)
            for strip, names in STRIPS.items():
                images = "".join(f'<img src="data:image/png;base64,{shots[name]}">' for name in names)
                sheet.set_content(f"<!doctype html><style>{STYLE}</style>{images}")
                sheet.locator("body").screenshot(path=IMAGES / f"{strip}-{language}.jpg", quality=82)


if __name__ == "__main__":
    main()
