"""The `cddgen` command: parse, call, print."""
