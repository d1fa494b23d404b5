"""The three provider protocols as turns, event streams and reply tags. Bytes in, bytes out."""
