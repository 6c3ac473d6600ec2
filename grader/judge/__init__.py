"""Judge: returned values become a verdict and a diagnosis."""
