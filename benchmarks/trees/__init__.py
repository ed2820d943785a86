"""Decision trees against scikit-learn, YDF and LightGBM."""
