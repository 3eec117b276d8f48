"""Keeps a notebook's receipts and trails through later checks and through a restart."""
