"""Ships inside each autograder: reading an upload, running it, and judging it."""
