"""Holds what a student or a test file calls. It ships in each notebook."""
