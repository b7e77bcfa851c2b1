"""What an agent can do: the tools of the catalogue, behind the mounts and the policy."""
