"""Pictures of what is served, shared by the web app and the card in MCP hosts."""

from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from proofbar.pictures.glass import Drawing

TEMPLATES = PackageLoader(__name__)
STYLE = (files(__name__) / "glass.css").read_text(encoding="utf-8")

_ENVIRONMENT = Environment(
    loader=TEMPLATES, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def inline(drawing: Drawing, key: str) -> str:
    """For a page that has `STYLE`. `key` keeps the ids of the page's pictures apart."""
    return str(vars(_ENVIRONMENT.get_template("parts/glass.html").module)["glass"](drawing, key))


def alone(drawing: Drawing) -> str:
    """An SVG file that needs no page around it."""
    return _ENVIRONMENT.get_template("alone.svg").render(drawing=drawing, style=STYLE)
