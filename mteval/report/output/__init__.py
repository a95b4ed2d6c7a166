"""A report as files: HTML, LaTeX, CSV and charts."""
