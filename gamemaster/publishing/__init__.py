"""A tournament as static pages, which any web host can serve."""
