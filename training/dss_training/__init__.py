"""What training and evaluation share: data sets, metrics, export and the tooth phantom."""
