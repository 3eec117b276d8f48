"""Knows the course platforms: how each lays out its download, and what file it imports.

Each platform has one module, which sets `PLATFORM` to an `interface.Platform`, and one line in
`registry.Format`.
"""
