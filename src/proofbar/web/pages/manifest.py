"""The web manifest, with which a phone keeps the bar on its home screen and opens it like an app."""

from starlette.responses import JSONResponse, Response

from proofbar.web import assets
from proofbar.web.visit import Visit, route

_COLOUR = "#100c0a"
# Android cuts a maskable icon to its own shape, so that one fills its square and keeps the glass small.
_ICONS = (("icon.png", 192, "any"), ("icon-large.png", 512, "any"), ("icon-large.png", 512, "maskable"))


def manifest(visit: Visit) -> Response:
    icons = [
        {
            "src": visit.path(f"/static/{assets.VERSION}/{name}"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": purpose,
        }
        for name, size, purpose in _ICONS
    ]
    places = dict.fromkeys(("id", "start_url", "scope"), visit.path("/"))
    looks = {"display": "standalone", "background_color": _COLOUR, "theme_color": _COLOUR, "icons": icons}
    return JSONResponse(
        {"name": "Proofbar", "short_name": "Proofbar"} | places | looks,
        media_type="application/manifest+json",
    )


ROUTES = [route("GET", "/static/manifest.json", manifest, "anyone")]
