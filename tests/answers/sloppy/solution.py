def solve(text):
    a = text.count("policy=STRICT")
    b = text.count("tag=production")
    c = a * b
    if bool(c) == True:
        return "PASSED"
    return "REJECTED"
