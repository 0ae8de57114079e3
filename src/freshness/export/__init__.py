"""A setting as text to paste into a pipeline: an engine's own query, or code that re-ranks."""

from freshness.export.paste import Paste
from freshness.export.pipeline import EXPORT_OPTIONS, ExportOptions
from freshness.export.targets import TARGETS, Export, export, install_line

__all__ = [
    "EXPORT_OPTIONS",
    "TARGETS",
    "Export",
    "ExportOptions",
    "Paste",
    "export",
    "install_line",
]
