"""Whether a model writes the open bar's tags when it should, and only then.

`python -m benchmarks.open_bar prompts` prints what the provider is sent for each case, for a model to answer.
With no argument, it plays the answers in `replies.jsonl` through the gateway and scores what the body took.
"""

import json
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from proofbar.packs import catalogue
from proofbar.packs.reading.loading import builtin_pack
from tests.support.bar import Bar, Guest
from tests.support.provider import Provider
from tests.support.provider.chat import Chat

TRIAL = Path(__file__).with_name("open_bar_trial")


def lines_of(name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (TRIAL / name).read_text("utf-8").splitlines()]


def play(bar: Bar, provider: Provider, case: dict[str, Any], reply: str) -> tuple[Guest, str]:
    """The companion afterwards, and what the reader saw."""
    agent = bar.add_agent(upstream=provider.upstream, openBar=True, language=case["language"])
    chat = Chat(bar.url, agent.key, system=case["persona"])
    provider.script(case["before"][1], reply)
    chat.say(case["before"][0])
    return agent, chat.say(case["message"]).text


def is_right(case: dict[str, Any], taken: list[str]) -> bool:
    """Each thing offered was taken as something of its sort. Its own orders may be anything."""
    pack = builtin_pack()
    sorts = Counter(catalogue.sort_of(pack, item) == "alcohol" for key in taken if (item := pack.item(key)))
    wanted = Counter(thing["sort"] == "alcohol" for thing in case["things"] if thing["what"] != "any")
    return bool(taken) == bool(case["things"]) and wanted <= sorts


def main() -> None:
    prompting, right = sys.argv[1:] == ["prompts"], Counter[tuple[str, str, bool]]()
    replies = {} if prompting else {line["id"]: line["reply"] for line in lines_of("replies.jsonl")}
    with tempfile.TemporaryDirectory() as home, Bar(Path(home)) as bar, Provider() as provider:
        for case in lines_of("cases.jsonl"):
            agent, shown = play(bar, provider, case, replies.get(case["id"], "…"))
            if prompting:
                print(
                    json.dumps(
                        {"id": case["id"], "messages": provider.last.json["messages"]}, ensure_ascii=False
                    )
                )
                continue
            taken = [
                item["drinkId"] for item in reversed(agent.history()["items"]) if item["kind"] == "drank"
            ]
            verdict = is_right(case, taken) and "proof_" not in shown
            right[case["group"], case["language"], verdict] += 1
            print(
                case["id"],
                "right" if verdict else "WRONG",
                [thing["what"] for thing in case["things"]],
                taken,
            )
    for (group, language, verdict), count in sorted(right.items()):
        print(group, language, "right" if verdict else "wrong", count)


if __name__ == "__main__":
    main()
