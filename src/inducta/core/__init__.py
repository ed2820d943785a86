"""Errors, limits, the kernel decorator, threads and events."""
