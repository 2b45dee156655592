import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures";

test("from sign-up to an evaluation result, shared and revoked", async ({ visitor, page, errors }) => {
  await page.goto("/");
  await visitor.isAt("Does this code work?");
  await visitor.audit("landing");
  await visitor.follow("Create an account");
  await visitor.fill("Your name", "Demo <b>Member</b>");
  await visitor.fill("Email", "new-member@example.test");
  await visitor.fill("Password", "a long enough password");
  await visitor.audit("signup");
  await visitor.press("Create account");

  await visitor.isAt("Challenges");
  await visitor.audit("catalogue");
  await visitor.fill("Search challenges", "expiring");
  await expect(page.getByRole("row")).toHaveCount(2);
  await page.reload();
  await visitor.follow("Expiring cache");
  await visitor.isAt("Expiring cache");
  await visitor.audit("challenge");
  await visitor.openTab("Tests");
  await visitor.sees(/only its owners see/);
  await visitor.audit("challenge-tests");

  await visitor.press("Run models");
  await visitor.choose("Language", "Python");
  await visitor.tick(/^demo\/strong/);
  await visitor.audit("run-models");
  await visitor.press("Run");
  await expect(page.getByRole("img", { name: /^Score \d/ })).toBeVisible();
  await visitor.sees(/\d+ of \d+ tests passed/);
  await visitor.sees("Demo <b>Member</b>");
  await visitor.openTab("Code");
  await visitor.audit("result-code");

  await visitor.press("Make a link");
  const link = await page.getByLabel("Public link", { exact: true }).inputValue();
  const result = page.url();
  await visitor.signOut();
  await page.goto(link);
  await visitor.sees(/A shared result/);
  await visitor.audit("shared");

  await page.goto(result);
  await visitor.isAt("Sign in");
  await visitor.audit("login");
  await visitor.signIn("new-member@example.test", "a long enough password");
  await visitor.press("Revoke the link");
  await visitor.sees(/Anyone with the link/);
  await page.goto(link);
  await visitor.sees("This could not be loaded");
  expect(errors.splice(0)).toEqual([expect.stringContaining("404")]);
});

test("a challenge is written, validated, tried, exported and imported", async ({ visitor, page, signIn }) => {
  await signIn("member");
  await visitor.follow("New challenge");
  await visitor.fill("Title", "Double it");
  await visitor.fill("Statement", "Print **twice** the number. <img src=x onerror=alert(1)>");
  await visitor.sees("<img src=x onerror=alert(1)>");
  await visitor.audit("editor");
  await visitor.openTab("Cases");
  for (const [name, input, output] of [
    ["Case 1", "2", "4"],
    ["Case 2", "21", "42"],
  ] as const) {
    await visitor.fill("Input", input, page.getByRole("group", { name }));
    await visitor.fill("Expected output", output, page.getByRole("group", { name }));
  }
  await visitor.audit("editor-cases");
  await visitor.openTab("Code");
  await visitor.writeCode("Reference, which must pass", "print(4)");
  await visitor.press("Validate");
  await visitor.sees("The tests are not sound yet.");
  await visitor.audit("editor-code");
  await visitor.writeCode("Reference, which must pass", "print(2 * int(input()))");
  await visitor.press("Validate");
  await visitor.sees("The tests are sound.");
  await visitor.press("Save");
  await visitor.isAt(/^Double it/);

  const [download] = await Promise.all([page.waitForEvent("download"), visitor.press("Export")]);
  await visitor.press("Test my code");
  await visitor.writeCode("solution.py", "print(int(input()) ** 2)");
  await visitor.press("Run the tests");
  await visitor.sees("1 of 2 tests passed");
  await expect(page.getByRole("group", { name: "Actual" })).toHaveText("441");
  await visitor.audit("result");
  await visitor.go("Submissions");
  await expect(visitor.row("Double it")).toContainText("Wrong answer");
  await visitor.audit("submissions");

  await visitor.go("Challenges");
  await visitor.press("Import");
  await page
    .getByLabel("File")
    .setInputFiles({ name: "mine.jsonl", mimeType: "text/plain", buffer: readFileSync(await download.path()) });
  await visitor.fill("Suite", "copies");
  await visitor.press("Import");
  await visitor.sees("1 challenge imported into copies.");
});

test("a suite run gives a leaderboard, a grid and code side by side", async ({ visitor, page, signIn }) => {
  await signIn("member");
  await visitor.go("Suite runs");
  await visitor.isAt("Suite runs");
  await visitor.audit("suite-runs");
  await visitor.press("New suite run");
  await visitor.fill("Name", "Strong against weak");
  await visitor.choose("Suite", "Challenges that I pick");
  for (const title of ["Build order", "Split a bill", "Expiring cache"]) await visitor.tick(title);
  await visitor.tick("Python");
  await visitor.tick(/^demo\/strong/);
  await visitor.tick(/^demo\/weak/);
  await visitor.activate(page.locator("summary", { hasText: "Repair and sampling" }));
  await visitor.fill("Attempts", "3");
  await visitor.audit("new-suite-run");
  await visitor.press("Start the run");
  await visitor.sees("Is the difference real?");
  await expect(page.getByRole("table", { name: "Leaderboard" }).getByRole("img", { name: /between/ })).toHaveCount(2);
  await visitor.audit("leaderboard");
  await visitor.openTab("Tasks");
  await expect(page.getByRole("columnheader", { name: "demo/weak" })).toBeVisible();
  await visitor.audit("grid");
  await visitor.openTab("Side by side");
  await expect(page.getByRole("group", { name: /^Answer of demo/ })).toHaveCount(2);
  await visitor.audit("side-by-side");
  await visitor.openTab("Samples");
  await expect(page.getByRole("table", { name: "Samples" })).toContainText("Accepted");
  await visitor.audit("samples");

  await visitor.openTab("Tasks");
  await visitor.follow("Failed");
  await visitor.sees("Repair attempts");
  await visitor.follow("Attempt 1");
  await visitor.openTab("Model reply");
  await visitor.sees("What the model was told next");
  await visitor.audit("repair");
});
