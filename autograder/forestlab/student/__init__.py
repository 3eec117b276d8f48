"""What a student or a test file calls. It ships inside each notebook, with `checking`."""
