"""Makes the pages for staff: the report, and the wrap-up for the wall."""
