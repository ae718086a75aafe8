rm gone
