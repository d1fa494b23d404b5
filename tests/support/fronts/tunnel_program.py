"""Acts as `tailscale` or `cloudflared` does: `python tunnel_program.py FOLDER NAME ARGUMENTS…`.

FOLDER/script.json says how it behaves. It notes its calls, its process and its target there.
"""

import json
import os
import signal
import sys
from pathlib import Path

folder, name, arguments = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
script = json.loads((folder / "script.json").read_text())
with (folder / "calls").open("a") as calls:
    print(json.dumps([name, *arguments]), file=calls)


def carry(before, after, stream):
    (folder / "environment.json").write_text(json.dumps(dict(os.environ)))
    (folder / "target").write_text(arguments[-1])
    (folder / "pid").write_text(str(os.getpid()))
    print(script.get("says", before), file=stream, flush=True)
    if script.get("fails"):
        sys.exit(1)
    if script.get("stubborn"):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    if not script.get("silent"):
        print(after, file=stream, flush=True)
    while True:
        signal.pause()


if name == "cloudflared":
    assert (arguments[0], arguments[-2]) == ("tunnel", "--url")
    carry(
        "INF Subject to the Terms of Use (https://www.cloudflare.com/website-terms/)\n"
        "INF Requesting new quick Tunnel on trycloudflare.com...",
        f"INF |  https://{script['host']}    |\nINF Registered tunnel connection connIndex=0",
        sys.stderr,
    )
elif arguments == ["status", "--json"]:
    print(
        json.dumps(
            {"BackendState": script.get("state", "Running"), "Self": {"DNSName": script["host"] + "."}}
        )
    )
elif arguments == ["serve", "status", "--json"]:
    print(json.dumps(script.get("served", {})))
else:
    assert arguments[0] == "funnel"
    port = arguments[1].replace("--https=", ":").removesuffix(":443")
    carry(
        "",
        f"Available on the internet:\n\nhttps://{script['host']}{port}/\n|-- proxy {arguments[-1]}",
        sys.stdout,
    )
