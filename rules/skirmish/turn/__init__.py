"""Who acts next, and what he may do."""
