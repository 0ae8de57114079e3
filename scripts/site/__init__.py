"""The site build. `python -m scripts.site` runs it, and so does the package's build hook."""
