"""The routes, one module for each part of the app."""

from proofbar.web.pages import access, agent, bar, chat, history, link, person, settings, setup

ROUTES = [
    route
    for part in (access, setup, bar, link, agent, history, chat, person, settings)
    for route in part.ROUTES
]
