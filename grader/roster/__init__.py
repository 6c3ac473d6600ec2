"""Who is who: one id for each student, whatever each file calls them."""
