"""What the compiled solvers share: SIMD lanes, and a problem as flat arrays."""
