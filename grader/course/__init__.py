"""An instructor's course folder: its layout, its settings and what it releases."""
