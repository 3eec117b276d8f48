"""Makes a receipt: it finds the code and the values that an answer can reach in a kernel."""
