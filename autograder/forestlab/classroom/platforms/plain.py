"""Stands for no platform: a folder with a file or a folder for each student.

Whatever no platform has named is plain, so downloads.py gathers these uploads itself.
"""

from .interface import Platform

PLATFORM = Platform("folder of uploads")
