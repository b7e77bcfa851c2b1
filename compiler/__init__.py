"""The passes and back ends: IR in, file contents out."""
