"""The pages' languages. Templates are written in English; a catalogue in locales/ gives each other one."""

import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from importlib.resources import files

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from starlette.requests import Request

LANGUAGES = {"en": "English", "zh": "中文"}


def language_of(request: Request) -> str:
    accepted = request.headers.get("accept-language", "").lower().split(",")
    wanted = [request.cookies.get("proofbar_language", ""), *(tag.strip()[:2] for tag in accepted)]
    return next((language for language in wanted if language in LANGUAGES), "en")


@cache
def catalogue(language: str) -> NullTranslations:
    """Compiled in memory, so that an edited catalogue needs no build step."""
    if language == "en":
        return NullTranslations()
    compiled = io.BytesIO()
    with (files(__package__) / "locales" / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)
