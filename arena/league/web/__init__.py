"""The league's web server: its routes and pages."""
