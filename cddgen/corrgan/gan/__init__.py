"""The paper's method, medGAN, and five fixes that keep their architecture."""
