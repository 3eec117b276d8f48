"""From an activity's source to notebooks, autograders and answer sheets."""
