"""Turns a table's journal into findings. Pure."""
