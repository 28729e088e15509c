"""What stands on the table, and its geometry."""
