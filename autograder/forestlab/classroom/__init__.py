"""A whole class: exports, the gradebook, the report and nbgrader."""
