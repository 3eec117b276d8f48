"""Reads one upload, has its code run, and judges it. This package ships in each autograder."""
