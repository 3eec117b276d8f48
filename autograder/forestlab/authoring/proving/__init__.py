"""The third stage of a build: it records each key, and proves that the checks are sound."""
