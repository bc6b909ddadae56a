"""Made-up data, so that the experiments and the tests run without a download."""
