"""Print-ready pages, drawn from the live rules."""

from powderburn.sheets.pages import quick_reference, wound_sheet

__all__ = ["quick_reference", "wound_sheet"]
