def parse(line: str) -> dict[str, str]:
    fields = {}
    for field in line.split(";"):
        key, equals, value = field.partition("=")
        if equals:
            fields[key.strip()] = value.strip()
    return fields


def solve(text: str) -> str:
    fields = parse(text)
    passes = fields.get("policy") == "STRICT" and fields.get("tag") == "production"
    return "PASSED" if passes else "REJECTED"
