"""Pretrained sentence encoders of the BERT family from Hugging Face, run in JAX."""
