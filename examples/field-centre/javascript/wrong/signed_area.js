const [count, ...numbers] = require("node:fs").readFileSync(0, "utf8").trim().split(/\s+/).map(Number);
let twiceArea = 0;
let x = 0;
let y = 0;
for (let corner = 0; corner < count; corner++) {
  const [x0, y0] = numbers.slice(2 * corner);
  const [x1, y1] = numbers.slice(2 * ((corner + 1) % count));
  const cross = x0 * y1 - x1 * y0;
  twiceArea += cross;
  x += (x0 + x1) * cross;
  y += (y0 + y1) * cross;
}
console.log(twiceArea / 2);
console.log(x / (3 * twiceArea), y / (3 * twiceArea));
