import re
from pathlib import Path

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

import proofbar.web
from proofbar.web.language import LANGUAGES

WEB = Path(proofbar.web.__file__).parent
SLOTS = re.compile(r"%\(\w+\)[sd]|</?\w+>|\{\w+\}")


def slots_in(message):
    """A message that counts something is a tuple of its forms."""
    return {
        tuple(sorted(SLOTS.findall(form))) for form in ([message] if isinstance(message, str) else message)
    }


def test_every_catalogue_says_all_that_the_pages_say_and_no_more():
    sources = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
    wanted = {
        message for _, _, message, *_ in extract_from_dir(WEB, sources, {"**.html": {"silent": "false"}})
    }
    for language in LANGUAGES.keys() - {"en"}:
        with (WEB / "locales" / f"{language}.po").open("rb") as source:
            said = {
                message.id: message.string for message in read_po(source) if message.id and message.string
            }
        assert said.keys() == wanted
        for english, other in said.items():
            assert slots_in(english) == slots_in(other), english
