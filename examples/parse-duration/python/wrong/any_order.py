import re


def parse_duration(text: str) -> int:
    if not re.fullmatch(r"([0-9]{1,5}[hms])+", text):
        return -1
    seconds = {"h": 3600, "m": 60, "s": 1}
    return sum(int(count) * seconds[unit] for count, unit in re.findall(r"(\d+)(.)", text))
