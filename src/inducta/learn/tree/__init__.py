"""One tree builder, of which ID3, CLS, C4.5 and CART are settings."""
