"""One evening in Claude Code, Codex or Hermes, played by the real program or from a tape of it."""
