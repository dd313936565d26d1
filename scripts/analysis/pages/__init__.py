"""Documents: what they hold, and their Markdown and HTML forms."""
