"""Reading and checking what people type and save."""
