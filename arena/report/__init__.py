"""Results for people and for programs: terminal tables, CSV, Markdown and the web page."""
