"""The editor's local server. Its page is in templates/editor."""
