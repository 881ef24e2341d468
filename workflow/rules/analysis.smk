# The notebooks of the search study.
