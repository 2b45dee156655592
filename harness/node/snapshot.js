// Run once to make the snapshot that every run starts from. What it loads is loaded in each.
"use strict";

require("node:util");
