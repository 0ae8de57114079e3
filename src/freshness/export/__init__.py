"""A setting as text to paste into a pipeline: an engine's own query, or a call to this library."""

from freshness.export.options import EXPORT_OPTIONS, ExportOptions
from freshness.export.targets import TARGETS, Export, export

__all__ = ["EXPORT_OPTIONS", "TARGETS", "Export", "ExportOptions", "export"]
