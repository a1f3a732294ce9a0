"""Print-ready pages, drawn from the live rules."""
