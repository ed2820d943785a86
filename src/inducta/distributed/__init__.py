"""Work that is too large to do at once: in parts, on this machine or on a Dask cluster."""
