"""One module per output. Each returns file contents and touches nothing."""
