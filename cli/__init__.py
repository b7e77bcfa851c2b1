"""The command line: a view of the event stream."""
