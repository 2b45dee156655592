console.log(2 * Number(require("node:fs").readFileSync(0, "utf8")));
