"""What the experiments and benchmarks share: launching, data, peers and figures."""
