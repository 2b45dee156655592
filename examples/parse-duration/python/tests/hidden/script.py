assert parse_duration("2h0m5s") == 7205
for text in ["", "10", "5s1m", "1m1m", "123456s"]:
    assert parse_duration(text) == -1, text
