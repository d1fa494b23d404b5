"""What apps make of the links and codes that they are given."""

import base64
import json
from urllib.parse import parse_qs, urlsplit

from proofbar.service.agents.apps import APPS, Target
from proofbar.wire.registry import PROTOCOLS

URL = "https://bar.example"


def values(app, target):
    return [paste.value for step in APPS[app].steps(target) for paste in step.pastes]


def test_cherrys_parser_reads_a_name_with_an_apostrophe_and_brackets():
    name = """O'Neil ("Mo")"""
    (data,) = parse_qs(urlsplit(values("cherry-studio", Target(URL, "pb_1", name))[0]).query)["data"]
    as_cherry_reads_it = base64.b64decode(data).decode().translate(str.maketrans("'", '"', "()"))
    assert json.loads(as_cherry_reads_it)["name"].endswith(name)


def test_with_gemini_each_app_gets_a_type_that_keeps_the_key_with_proofbar():
    target = Target(URL, "pb_1", "Mo", PROTOCOLS["gemini"])
    code = json.loads(base64.b64decode(values("rikkahub", target)[0].rpartition(":")[2]))
    assert (code["type"], code["baseUrl"]) == ("google", f"{URL}/v1beta")
    assert values("kelivo", target)[:2] == [f"{URL}/v1beta", "pb_1"]
    assert not any(value.startswith("ai-provider") for value in values("kelivo", target))
    assert values("open-webui", target)[0] == f"{URL}/v1"
