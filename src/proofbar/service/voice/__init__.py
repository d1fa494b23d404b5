"""The `respond` tool, and delivering its batches to a webhook."""
