"""Every feature through every interface, on inputs of awkward shapes."""
