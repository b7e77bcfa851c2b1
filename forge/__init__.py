"""The cycle from a need to a promoted team."""
