"""Arrays to HTML and SVG."""
