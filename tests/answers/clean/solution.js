function parse(line) {
  const fields = new Map();
  for (const field of line.split(";")) {
    const at = field.indexOf("=");
    if (at >= 0) {
      fields.set(field.slice(0, at).trim(), field.slice(at + 1).trim());
    }
  }
  return fields;
}

function solve(input) {
  const fields = parse(input);
  const passes = fields.get("policy") === "STRICT" && fields.get("tag") === "production";
  return passes ? "PASSED" : "REJECTED";
}
