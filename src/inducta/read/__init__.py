"""Files and other libraries' frames, as polars frames."""
