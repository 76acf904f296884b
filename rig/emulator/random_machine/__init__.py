"""Whole machines drawn from a seed, each with its true profile. They keep the rig general."""
