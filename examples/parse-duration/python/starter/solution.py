def parse_duration(text: str) -> int:
    return -1
