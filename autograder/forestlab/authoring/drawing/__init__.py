"""The second stage of a build: it draws each section's data, screens it and locks it."""
