"""Reads the roster, and says which student a name, an email or a login means.

The autograder holds this package and imports `roster` and `members`, so those two need only the
standard library.
"""
