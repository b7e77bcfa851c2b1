"""The compiler's contact with the disk, and its Python API."""
