"""Models, mounts, tools, running a crew, and judging what it wrote."""
