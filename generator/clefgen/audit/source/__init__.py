"""Finds where a code base uses OpenCL, and under which conditions. scan.py is the way in."""
