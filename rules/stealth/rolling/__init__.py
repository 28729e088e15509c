"""A new raid on a table that is already laid out, played through until it is as hard as was asked."""
