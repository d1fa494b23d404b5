import re
from pathlib import Path

from proofbar.cli.root import proofbar
from proofbar.service.runtime.settings import Settings
from scripts import command_reference
from tests.support.bar import ok

ROOT = Path(__file__).parent.parent
PAGES = {page: page.read_text(encoding="utf-8") for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}


def test_the_command_reference_is_current():
    assert PAGES[command_reference.PAGE] == command_reference.page(), "run scripts/command_reference.py"


def test_every_command_has_help_with_an_example():
    helps = {ctx.command_path: ctx.get_help() for ctx in command_reference.walk(proofbar, "proofbar")}
    assert len(helps) > 20
    assert [path for path, text in helps.items() if "Example" not in text] == []


def test_every_setting_and_route_is_in_the_docs(bar):
    def shape(text):
        return re.sub(r"\{\w+\}", "{}", text)

    manual = shape("".join(PAGES.values()))
    names = [f"PROOF_{name.upper()}" for name in Settings.model_fields]
    routes = [shape(path) for path in ok(bar.owner.get("/api/openapi.json"))["paths"]]
    assert [name for name in (*names, *routes) if name not in manual] == []


def test_every_link_between_pages_leads_somewhere():
    def anchors(text):
        headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
        return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}

    links = [
        (page.name, (page.parent / path).resolve() if path else page, anchor)
        for page, text in PAGES.items()
        for path, anchor in re.findall(r'(?:\]\(|src=")([\w./-]*)(?:#([^)]+))?[)"]', text)
    ]
    assert len(links) > 50
    assert [link for link in links if not link[1].exists()] == []
    assert [link for link in links if link[2] and link[2] not in anchors(PAGES[link[1]])] == []
