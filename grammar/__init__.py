"""The source languages and the IR: text in, IR and diagnostics out."""
