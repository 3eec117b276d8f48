"""Grades a whole class from its download, and writes the gradebook and the pages."""
