"""The last stage of a build: it writes notebooks, zips, the answer sheet and the archive."""
