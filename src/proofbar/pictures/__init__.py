"""Pictures of what is served, shared by the web app and the card in MCP hosts."""

from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from proofbar.pictures.glass import Drawing

TEMPLATES = PackageLoader(__name__)
STYLE = (files(__name__) / "glass.css").read_text(encoding="utf-8")

_ALONE = Environment(loader=TEMPLATES, autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def alone(drawing: Drawing) -> str:
    """An SVG file that needs no page around it."""
    return _ALONE.get_template("alone.svg").render(drawing=drawing, style=STYLE)
