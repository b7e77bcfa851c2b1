"""The rules and the tool catalogue as data, and the engine that evaluates them."""
