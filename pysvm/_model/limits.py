"""The largest problems that pysvm takes."""

MAX_ROWS = 2**31 - 1  # support_ is int32
MAX_FEATURES = 2**31 - 2
MAX_CLASSES = 4096  # 8 million pairs


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"pysvm takes at most {limit:,} {what}; got {count:,}.")
