"""Watches a table, and takes it through a script."""
