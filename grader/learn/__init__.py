"""The learner's side: checks and hints in a notebook, the course folder, progress."""
