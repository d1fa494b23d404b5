"""Finds every form of the web app by following its links, so that a new one needs no listing."""

import re
from collections import deque
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin, urlsplit

from starlette.routing import Match

from proofbar.web.pages import ROUTES

_ID = re.compile(r"\b[a-z]{12}\b|\b[0-9a-f]{12,}\b|(?<=/state/)\w+")


@dataclass
class Found:
    path: str
    call: str
    """Such as "PATCH /api/owner"."""
    nth: int
    """Among the page's forms that make this call."""
    names: list = field(default_factory=list)

    @property
    def kind(self):
        """The same for the forms of one list, and for one form on several pages."""
        return _ID.sub("ID", self.call), tuple(sorted(set(self.names)))

    def __str__(self):
        return f"{self.call} ({', '.join(self.kind[1][:3])}) on {self.path[:60]}"


class _Page(HTMLParser):
    def __init__(self, path, html):
        super().__init__()
        self.path, self.links, self.forms = path, [], []
        self._names, self._templates = [], 0
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self._templates += tag == "template"
        if self._templates:
            return
        if tag == "a" and "download" not in attributes:
            self.links.append(urljoin(self.path, attributes.get("href", "")).partition("#")[0])
        if tag == "form":
            self._names = []
        if "name" in attributes:
            self._names.append(attributes["name"])
        if "data-call" in attributes:
            call = attributes["data-call"]
            self.forms.append(
                Found(self.path, call, sum(form.call == call for form in self.forms), self._names)
            )

    def handle_endtag(self, tag):
        self._templates -= tag == "template"
        if tag == "form":
            self._names = []


def _route_of(path):
    scope = {"type": "http", "method": "GET", "path": urlsplit(path).path}
    return next((route.path for route in ROUTES if route.matches(scope)[0] is Match.FULL), None)


def crawl(client, agent_id, *starts):
    """Gives each page's HTML by its path, and one form of each kind.

    It starts from `starts`, and from every route that takes no more than a companion's id.
    """
    plain = (route.path.replace("{agent}", agent_id) for route in ROUTES if "GET" in route.methods)
    waiting = deque([*starts, *(path for path in plain if "{" not in path)])
    visited, pages, forms = set(), {}, {}
    while waiting:
        path = waiting.popleft()
        # One drink of the pack's stands for them all. Whatever has an id of its own is visited.
        sort = (_route_of(path), tuple(_ID.findall(path)), urlsplit(path).query.partition("=")[0])
        if urlsplit(path).netloc or sort[0] is None or sort in visited:
            continue
        visited.add(sort)
        answer = client.get(path, headers={"Accept": "text/html"})
        assert answer.status_code < 500, path
        if answer.status_code == 200 and answer.text.lstrip().startswith("<!doctype html>"):
            page = _Page(path, answer.text)
            pages[path] = answer.text
            waiting.extend(page.links)
            for form in page.forms:
                forms.setdefault(form.kind, form)
    return pages, list(forms.values())
