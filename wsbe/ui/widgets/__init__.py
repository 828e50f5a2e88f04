"""Ready-made elements. `wsbe` exports them."""
