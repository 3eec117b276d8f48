"""Ships inside each notebook: comparing answers and showing results."""
