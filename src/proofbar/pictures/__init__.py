"""Pictures of what is served, shared by the web app and the card in MCP hosts."""

from importlib.resources import files

from jinja2 import PackageLoader

TEMPLATES = PackageLoader(__name__)
STYLE = (files(__name__) / "glass.css").read_text(encoding="utf-8")
