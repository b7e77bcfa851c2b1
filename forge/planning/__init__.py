"""From a brief to a blueprint that is valid by construction."""
