"""The provider as a process: python -m tests.support.provider --port 9000 --record requests.jsonl"""

import argparse
import json
import threading
from pathlib import Path

from tests.support.provider import Call, Provider, Reply


def _reply(line):
    fields = json.loads(line)
    return Reply(**fields | {"calls": [Call(**call) for call in fields.get("calls", [])]})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--key", help="the one key to accept; by default, any")
    parser.add_argument("--script", type=Path, help='a reply a line: {"text", "thinking", "calls"}')
    parser.add_argument("--record", type=Path, help="append each request here as a line of JSON")
    parser.add_argument("--waive", nargs="*", default=[], help="rules not to enforce")
    options = parser.parse_args()
    writing = threading.Lock()

    def record(request):
        names = ("method", "path", "query", "refused", "prefix_seen", "prefix_kept")
        line = {name: getattr(request, name) for name in names}
        line |= {"headers": dict(request.headers), "body": request.body.decode("utf-8", "replace")}
        with writing, options.record.open("a", encoding="utf-8") as file:
            print(json.dumps(line), file=file)

    with Provider(options.port, options.key) as provider:
        provider.waived.update(options.waive)
        if options.script:
            provider.script(*map(_reply, options.script.read_text("utf-8").splitlines()))
        if options.record:
            provider.on_answered = record
        print(provider.url, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
