"""How the models are trained. All but `labels` and `calibrate` need the `train` extra."""
