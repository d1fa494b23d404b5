"""One evening, played in the real Open WebUI or AstrBot, or from the tapes of what they sent."""
