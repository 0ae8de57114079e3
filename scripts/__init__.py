"""Set-up, build and server scripts."""
