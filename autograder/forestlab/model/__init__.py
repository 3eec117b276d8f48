"""The typed things that every other package reads, and the forms in which they are stored.

An `Assignment` is the same for every section. A `Variant` holds one section's data and key.
"""
