"""The annealers' settings."""

import numpy as np

P = np.zeros(32)
P[:8] = 0.003, 3, 0.15, 0.005, 60, 8, 8, 0.3
P[10:20] = 0.6, 0.15, 0.01, 0.3, 4, 0.5, 50, 10, 20, 60
