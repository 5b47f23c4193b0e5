"""Checks against R and scikit-learn. They return plain results, which reports render."""
