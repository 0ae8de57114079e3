"""The calculator page. Only `browser/` touches the DOM; the rest runs under plain Python."""
