"""The browser wizard: a view of the event stream."""
