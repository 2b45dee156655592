function solve(input) {
    var a = input.includes("policy=STRICT");
    var b = input.includes("tag=production");
    if (a == true) {
        if (b == true) {
            return "PASSED";
        }
    }
    return "REJECTED";
}
