"""Autograded class activities, with one variant for each course section."""
