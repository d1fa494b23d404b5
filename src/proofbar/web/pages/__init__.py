"""The routes, one module for each part of the app."""

from proofbar.web.pages import (
    access,
    agent,
    bar,
    chat,
    connect,
    history,
    link,
    manifest,
    person,
    pictures,
    settings,
    setup,
    spreadsheet,
)

ROUTES = [
    route
    for part in (
        access,
        setup,
        connect,
        bar,
        link,
        agent,
        history,
        spreadsheet,
        pictures,
        chat,
        person,
        settings,
        manifest,
    )
    for route in part.ROUTES
]
