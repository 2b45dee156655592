import { expect, serving, test } from "./fixtures";

test("the first admin sets up, invites, and resets a password", async ({ visitor, page }) => {
  await serving([], async ({ printed }) => {
    await page.goto(/http\S+\/setup#\S+/.exec(printed.join("\n"))![0]);
    await visitor.fill("Email", "first@example.test");
    await visitor.fill("Your name", "Demo Admin");
    await visitor.fill("Password", "the first password");
    await visitor.audit("setup");
    await visitor.press("Create the first admin");
    await visitor.isAt("Overview");
    await visitor.audit("admin-empty");

    await visitor.go("Users");
    await visitor.press("Invite a user");
    await visitor.fill("Email", "invited@example.test");
    await visitor.fill("Name of the new organisation", "Demo Lab");
    await visitor.press("Invite");
    const invitation = await visitor.takeLink();
    await visitor.press("Reset password", visitor.row("first@example.test"));
    await visitor.press("Make the link");
    const reset = await visitor.takeLink();

    await page.goto(invitation);
    await visitor.fill("Your name", "Demo Member");
    await visitor.fill("Password", "the second password");
    await visitor.audit("invitation");
    await visitor.press("Accept and sign in");
    await visitor.sees("No challenges yet");
    await visitor.audit("catalogue-empty");

    await page.goto(reset);
    await visitor.fill("Password", "the third password");
    await visitor.audit("reset");
    await visitor.press("Save and sign in");
    await visitor.isAt("Overview");
    await page.goto("about:blank");
  });
});

test("a token works until it is revoked, and the reference sends requests", async ({
  visitor,
  page,
  signIn,
  request,
}) => {
  await signIn("member");
  await visitor.go("API tokens");
  await visitor.press("New token");
  await visitor.fill("Name", "Training run");
  await visitor.press("Create token");
  const headers = { Authorization: `Bearer ${await page.getByLabel("Token", { exact: true }).inputValue()}` };
  await visitor.audit("new-token");
  await visitor.press("Done");
  await visitor.audit("tokens");
  expect((await request.get("/api/challenges", { headers })).status()).toBe(200);
  await visitor.press("Revoke", visitor.row("Training run"));
  await visitor.press("Revoke token");
  await visitor.sees("Token revoked");
  expect((await request.get("/api/challenges", { headers })).status()).toBe(401);

  await visitor.go("Account");
  await visitor.isAt("Account");
  await visitor.audit("account");
  await page.goto("/admin");
  await visitor.isAt("Not for this account");
  await page.goto("/no/such/page");
  await visitor.isAt("Not found");
  await visitor.audit("not-found");

  await visitor.signOut();
  await page.goto("/docs?q=/api/about");
  await visitor.activate(page.locator("summary", { hasText: "/api/about" }));
  await visitor.activate(page.locator("summary", { hasText: "Try it" }));
  await visitor.press("Send the request");
  await expect(page.getByRole("group", { name: "Reply 200" })).toContainText('"is_demo": true');
  await visitor.audit("reference");
});

test("a wrong password is explained, and an ended session leads back to the sign-in", async ({
  visitor,
  page,
  signIn,
  errors,
}) => {
  await page.goto("/login");
  await visitor.fill("Email", "nobody@example.test");
  await visitor.fill("Password", "not the password");
  await visitor.press("Sign in", page.getByRole("main"));
  await expect(page.getByRole("alert")).toContainText(/password/);
  await signIn("member");
  await visitor.sees(/bill/i);
  await page.context().clearCookies();
  await visitor.go("API tokens");
  await visitor.isAt("Sign in");
  expect(errors.splice(0).filter((error) => !error.includes("401"))).toEqual([]);
});
