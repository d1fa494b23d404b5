"""From folders of TOML to a checked pack, or to a list of its mistakes."""
