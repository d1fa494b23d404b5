"""The template environment for each language."""

import json
from functools import cache, partial

import segno
from babel.numbers import format_compact_decimal, format_decimal
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from proofbar import pictures
from proofbar.packs.model import in_language
from proofbar.pictures import glass
from proofbar.web import assets, charts
from proofbar.web.language import LANGUAGES, catalogue


def qr_code(text: str) -> str:
    """A PNG, because a phone can save one to its photos and an app can read it from there."""
    uri: str = segno.make_qr(text).png_data_uri(scale=8, border=4, dark="#15100d", light="#fbf4e6")
    return uri


@cache
def templates(language: str) -> Environment:
    environment = Environment(
        loader=ChoiceLoader([PackageLoader("proofbar.web"), pictures.TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=["jinja2.ext.i18n"],
    )
    environment.install_gettext_translations(catalogue(language), newstyle=True)  # type: ignore[attr-defined]
    environment.globals.update(
        language=language,
        languages=LANGUAGES,
        assets=assets.VERSION,
        charts=charts,
        draw=glass.draw,
        house_pour=glass.HOUSE_POUR,
    )
    environment.filters.update(
        qr_code=qr_code,
        # Jinja's own `tojson` is for scripts, and spells 用户 as \u7528\u6237.
        json=partial(json.dumps, ensure_ascii=False),
        local=partial(in_language, language=language),
        figure=partial(format_decimal, format="#,##0.#", locale=language),
        compact=partial(format_compact_decimal, fraction_digits=1, locale=language),
    )
    return environment
