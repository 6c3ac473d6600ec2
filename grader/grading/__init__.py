"""A grading run: takes each submission through rebuild, run, judge and record."""
