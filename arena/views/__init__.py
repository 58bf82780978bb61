"""What several tools show: tables and boards for the terminal, and the viewer for pages."""
