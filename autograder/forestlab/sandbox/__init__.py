"""Runs untrusted code: launch, confinement, the worker and its limits."""
