"""Scripts, styles and fonts, at an address that changes when they do."""

import hashlib
from importlib.resources import files

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from proofbar import pictures

# Not from `mimetypes`: on Windows it reads the registry, which may call a script plain text.
_TYPES = {
    "css": "text/css",
    "js": "text/javascript",
    "png": "image/png",
    "svg": "image/svg+xml",
    "txt": "text/plain",
    "woff2": "font/woff2",
}


def _read(folder: str, prefix: str = "") -> dict[str, bytes]:
    entries = sorted(files(__package__).joinpath(*folder.split("/")).iterdir(), key=lambda entry: entry.name)
    found = (entry for entry in entries if entry.name.rpartition(".")[2] in _TYPES)
    return {prefix + entry.name: entry.read_bytes() for entry in found}


_STYLE = b"\n".join([pictures.STYLE.encode(), *_read("styles").values()])
_FILES = _read("static") | _read("static/shared", "shared/") | {"style.css": _STYLE}
VERSION = hashlib.sha256(b"".join(_FILES.values())).hexdigest()[:10]


def content(name: str) -> bytes:
    return _FILES[name]


async def serve(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _FILES:
        raise HTTPException(404)
    current = request.path_params["version"] == VERSION
    headers = {"Cache-Control": "public, max-age=31536000, immutable" if current else "no-store"}
    return Response(_FILES[name], headers=headers, media_type=_TYPES[name.rpartition(".")[2]])
