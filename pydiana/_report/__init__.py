"""Pages and JSON for results that other layers computed. Nothing here calculates."""
