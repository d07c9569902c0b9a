"""Training and evaluation of fracture-pnn."""
