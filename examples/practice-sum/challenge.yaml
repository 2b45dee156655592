title: "Practice: add the numbers"
tags: [practice]
contract: solve
