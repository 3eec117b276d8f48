"""The first stage of a build: it reads a course's files, and compiles each Assignment."""
