const assert = require("node:assert/strict");

assert.equal(parseDuration("1h30m"), 5400);
assert.equal(parseDuration("2h0m5s"), 7205);
for (const text of ["", "10", "5s1m", "1m1m", "123456s"]) assert.equal(parseDuration(text), -1);
