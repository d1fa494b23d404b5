"""The providers' protocols, event streams and reply tags. Bytes in, bytes out.

Each protocol is a folder that exports one `Protocol`, listed in `registry.py`. What they share is in
`requests/` and `replies/`. Nothing outside this package depends on which protocol it was given.
"""
