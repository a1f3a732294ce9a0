"""The built-in rule sets. Each registers by entry point, as a plug-in does."""
