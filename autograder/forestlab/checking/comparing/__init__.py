"""Decides whether an answer equals the key's, and puts a difference into words."""
