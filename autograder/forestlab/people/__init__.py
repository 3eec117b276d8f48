"""Reads the roster, and says which student a name, an email or a login means."""
