def solve(text: str) -> str:
    return str(sum(int(word) for word in text.split()))
