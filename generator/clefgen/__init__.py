"""Generates Clef from the Khronos OpenCL registry."""
