"""How far a measured share can be trusted."""

from math import sqrt
from statistics import NormalDist


def wilson(hits: float, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share."""
    z, share = NormalDist().inv_cdf(0.975), hits / trials
    middle, scale = share + z * z / (2 * trials), 1 + z * z / trials
    half = z * sqrt(share * (1 - share) / trials + z * z / (4 * trials * trials))
    return max((middle - half) / scale, 0), min((middle + half) / scale, 1)
