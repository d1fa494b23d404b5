"""The routes, one module for each part of the app."""

from proofbar.web.pages import (
    access,
    agent,
    bar,
    chat,
    connect,
    history,
    kitchen,
    link,
    manifest,
    person,
    pictures,
    settings,
    setup,
    spreadsheet,
    tastes,
)

ROUTES = [
    route
    for part in (
        access,
        setup,
        connect,
        bar,
        kitchen,
        link,
        agent,
        history,
        spreadsheet,
        pictures,
        chat,
        person,
        settings,
        tastes,
        manifest,
    )
    for route in part.ROUTES
]
