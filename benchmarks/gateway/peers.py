"""The upstream and the other gateways, each as one worker on loopback with its telemetry off."""

import json
import subprocess
import sys
from contextlib import contextmanager

from benchmarks.gateway.client import Target
from tests.support.bar import free_port
from tests.support.components import COMPONENTS, installed, listening

_KEY = {"authorization": "Bearer sk-bench"}

_NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{ worker_connections 2048; }}
http {{
    access_log off; keepalive_requests 1000000;
    client_max_body_size 64m; client_body_buffer_size 2m;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    upstream provider {{ server 127.0.0.1:{upstream}; keepalive 32; }}
    server {{
        listen 127.0.0.1:{port};
        location / {{
            proxy_pass http://provider; proxy_http_version 1.1;
            proxy_set_header Connection ""; proxy_buffering off;
        }}
    }}
}}
"""
# Portkey has no option for its address, and would listen on every interface.
_ON_LOOPBACK = """
const { Server } = require("node:net"), listen = Server.prototype.listen;
Server.prototype.listen = function (port, _host, ...rest) {
  return listen.call(this, port, "127.0.0.1", ...rest);
};
"""
_LITELLM_OFFLINE = (
    "MODEL_COST_MAP",
    "ANTHROPIC_BETA_HEADERS",
    "AUTOROUTER_PRESETS",
    "BLOG_POSTS",
    "POLICY_TEMPLATES",
)


@contextmanager
def direct(folder):
    port = free_port()
    with listening(
        [sys.executable, "-m", "benchmarks.gateway.upstream", port], port, folder / "upstream.log"
    ):
        yield Target("direct", port, _KEY)


@contextmanager
def nginx(folder, upstream):
    version = subprocess.run(["nginx", "-v"], capture_output=True, text=True, check=True).stderr
    port, config = free_port(), folder / "nginx.conf"
    config.write_text(_NGINX.format(port=port, upstream=upstream), encoding="utf-8")
    with listening(["nginx", "-p", folder, "-c", config, "-e", "stderr"], port, folder / "nginx.log"):
        yield Target(f"nginx {version.partition('/')[2].split()[0]}", port, _KEY)


@contextmanager
def litellm(folder, upstream):
    home = installed("litellm")
    port, config = free_port(), folder / "litellm.yaml"
    model = {"model": "openai/bench", "api_base": f"http://127.0.0.1:{upstream}/v1", "api_key": "sk-bench"}
    settings = {"model_list": [{"model_name": "bench", "litellm_params": model}]}
    config.write_text(json.dumps(settings | {"litellm_settings": {"telemetry": False}}), encoding="utf-8")
    key = "sk-a-key-for-this-benchmark-only"
    env = {f"LITELLM_LOCAL_{name}": "True" for name in _LITELLM_OFFLINE}
    env |= {
        "LITELLM_MODE": "PRODUCTION",
        "LITELLM_LOG": "ERROR",
        "LITELLM_MASTER_KEY": key,
        "HF_HUB_OFFLINE": "1",
    }
    command = [home / "bin/litellm", "--config", config, "--host", "127.0.0.1", "--port", port]
    with listening([*command, "--keepalive_timeout", 600], port, folder / "litellm.log", env):
        yield Target(f"LiteLLM {COMPONENTS['litellm'].version}", port, {"authorization": f"Bearer {key}"})


@contextmanager
def portkey(folder, upstream):
    home = installed("portkey")
    port, preload = free_port(), folder / "loopback.cjs"
    preload.write_text(_ON_LOOPBACK, encoding="utf-8")
    script = home / "node_modules/@portkey-ai/gateway/build/start-server.js"
    command = ["node", "--require", preload, script, f"--port={port}", "--headless"]
    route = {"x-portkey-provider": "openai", "x-portkey-custom-host": f"http://127.0.0.1:{upstream}/v1"}
    with listening(command, port, folder / "portkey.log", {"NODE_ENV": "production"}):
        yield Target(f"Portkey {COMPONENTS['portkey'].version}", port, _KEY | route)


PEERS = {"nginx": nginx, "litellm": litellm, "portkey": portkey}
