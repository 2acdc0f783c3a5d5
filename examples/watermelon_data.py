"""Watermelon data set 3.0α, from Zhou Zhihua, *Machine Learning*."""

import numpy as np

# fmt: off
density = np.array([
    0.697, 0.774, 0.634, 0.608, 0.556, 0.403, 0.481, 0.437, 0.666, 0.243, 0.245, 0.343,
    0.639, 0.657, 0.36, 0.593, 0.719,
])
sugar = np.array([
    0.46, 0.376, 0.264, 0.318, 0.215, 0.237, 0.149, 0.211, 0.091, 0.0267, 0.057, 0.099,
    0.161, 0.198, 0.37, 0.042, 0.103,
])
# fmt: on
quality = np.array(["good"] * 8 + ["bad"] * 9)
