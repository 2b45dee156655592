import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures";

const CHALLENGE = "Cloud Architecture Challenge";
const ENTRY = "CandidateSolution.java";
const reference = readFileSync(
  new URL("../../examples/java-cloud-architecture/java/reference/Solution.java", import.meta.url),
  "utf8",
);

test("the demo path: a candidate solves, an employer decides, an admin looks on", async ({ visitor, page, signIn }) => {
  await test.step("the candidate runs and submits", async () => {
    await signIn("candidate");
    await visitor.isAt("Your assessments");
    await visitor.audit("queue");
    await visitor.follow(CHALLENGE);
    for (const text of ["A deployment gate", "Examples", "CPU time", ENTRY]) await visitor.sees(text);

    await visitor.writeCode(ENTRY, reference.replace("parse(input);", "parse(input)"));
    await visitor.press("Run visible tests");
    await expect(page.getByRole("group", { name: "Compiler output" })).toContainText("';' expected");
    if (!visitor.onPhone) await expect(page.locator(".squiggly-error")).toHaveCount(1);
    await visitor.audit("workspace-error");

    await visitor.writeCode(ENTRY, reference);
    // Moving one's own code about must not count as a third paste.
    if (!visitor.onPhone) for (const key of ["a", "x", "v"]) await page.keyboard.press(`Control+${key}`);
    await (visitor.onPhone ? visitor.press("Run visible tests") : page.keyboard.press("Control+Enter"));
    await visitor.sees(/(\d+) of \1 visible tests passed/);
    await visitor.sees(/ms · .*MiB/);
    await visitor.audit("workspace");
    await visitor.press("Custom input");
    await visitor.fill("Your input", "policy=LAX");
    await visitor.press("Run with your input");
    await expect(page.getByRole("group", { name: "Standard output" })).toHaveText("REJECTED");

    await (visitor.onPhone ? visitor.press("Submit") : page.keyboard.press("Control+Shift+Enter"));
    await visitor.fill("Notes for the reviewer", "<i>A map</i> keeps the last value.");
    await visitor.audit("submit");
    await visitor.press("Submit and lock");
    for (const text of ["Submitted and locked.", "Rubric", "Code hash", /hidden/i]) await visitor.sees(text);
    await expect(page.getByRole("textbox")).toHaveCount(0);
    if (!visitor.onPhone) await visitor.sees(/^Paste burst2$/);
    await visitor.audit("locked");
  });
  const score = (await page.getByRole("img", { name: /^Score \d/ }).getAttribute("aria-label"))!;

  await test.step("the employer reads the dossier and decides", async () => {
    await visitor.signOut();
    await signIn("employer");
    await visitor.press("Score");
    await expect(page).toHaveURL(/sort=-score/);
    await visitor.audit("pipeline");
    const [download] = await Promise.all([page.waitForEvent("download"), visitor.press("Export CSV")]);
    expect(readFileSync(await download.path(), "utf8")).toContain(CHALLENGE);

    await visitor.follow("Demo Candidate", visitor.row(new RegExp(`candidate@example.test${CHALLENGE}`)));
    await visitor.sees("Hidden tests");
    await visitor.sees("<i>A map</i> keeps the last value.");
    await visitor.audit("dossier");
    await visitor.openTab("Replay");
    await visitor.press("Play");
    await visitor.sees(/Draft (\d+) of \1/);
    await visitor.audit("replay");
    await visitor.openTab("Similarity");
    await visitor.sees(/% like/);
    await visitor.audit("similarity");
    await visitor.tick("Hold");
    await visitor.press("Record decision");
    await visitor.sees("by Demo Employer");
    await expect(page.getByRole("img", { name: score })).toBeVisible();
  });

  await test.step("the admin sees health and validates the challenge", async () => {
    await visitor.signOut();
    await signIn("admin");
    await visitor.sees("Runners are healthy.");
    await expect(page.locator(".recharts-bar-rectangle path").first()).toBeVisible();
    await visitor.audit("admin");
    for (const name of ["Runners", "All assessments", "Usage", "Users", "Audit log", "Assessment library"]) {
      await visitor.go(name);
      await visitor.isAt(name);
      await visitor.audit(name.toLowerCase().replace(" ", "-"));
    }
    await visitor.follow(CHALLENGE);
    await visitor.press("Validate");
    await visitor.sees("Validation has finished");
    await visitor.sees("The tests are sound.");
    await visitor.audit("library-challenge");
  });
});

test("an invited candidate's timed work survives a lost connection and a reload", async ({
  visitor,
  page,
  context,
  signIn,
  errors,
}) => {
  await signIn("employer");
  await visitor.go("Colleagues");
  await visitor.sees("employer@example.test");
  await visitor.audit("colleagues");
  await visitor.go("Jobs");
  await visitor.isAt("Jobs");
  await visitor.audit("jobs");
  await visitor.press("New job");
  await visitor.fill("Title", "Site reliability engineer");
  await visitor.press("Create job");
  await visitor.press("Invite a candidate");
  await visitor.fill("Name", "Demo Invitee");
  await visitor.fill("Email", "invitee@example.test");
  await visitor.press("Invite");
  const invitation = await visitor.takeLink();
  await visitor.press("Assign");
  await visitor.fill("Minutes on the clock", "45");
  await visitor.audit("assign");
  await visitor.press("Assign");
  await visitor.sees("1 challenge");
  await visitor.audit("job");

  await page.goto(invitation);
  await visitor.fill("Password", "the invitee's password");
  await visitor.press("Accept and sign in");
  await visitor.follow("Try the practice task");
  await visitor.isAt(/^Practice: /);
  await visitor.audit("practice");
  await visitor.go("Assessments");
  await visitor.follow(CHALLENGE);
  await visitor.sees("This assessment is timed");
  await visitor.audit("before-start");
  await visitor.press("Start");
  await visitor.press("Start the clock");
  await expect(page.getByRole("timer")).toHaveText(/^4[0-5]:\d\d$/);

  const editor = page.locator(".editor-body");
  const stored = async () =>
    (await (await page.request.get(page.url().replace("candidate/", "api/candidate/code-"))).json()).draft?.code;
  await visitor.writeCode(ENTRY, "//first");
  await expect.poll(stored).toBe("//first");
  await page.keyboard.type(" and typed at speed");
  await expect.poll(stored).toBe("//first and typed at speed");
  await context.setOffline(true);
  await visitor.writeCode(ENTRY, "//offline");
  await visitor.sees("Offline. Kept on this device");
  await context.setOffline(false);
  await expect.poll(stored).toBe("//offline");

  // A save that reaches the server but whose reply is lost, then more typing that never gets there.
  await page.route("**/draft", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await visitor.writeCode(ENTRY, "//unanswered");
  await expect.poll(stored).toBe("//unanswered");
  await page.route("**/draft", (route) => route.abort());
  await visitor.writeCode(ENTRY, "//unsent");
  await page.reload();
  await (visitor.onPhone ? expect(editor).toHaveValue("//unsent") : expect(editor).toContainText("//unsent"));
  await page.unrouteAll();
  await expect.poll(stored).toBe("//unsent");

  await test.step("a second tab, whose Monaco does not load, has a textarea and cannot be overwritten unasked", async () => {
    const other = await context.newPage();
    await other.route("**/Monaco-*.js", (route) => route.abort());
    await other.goto(page.url());
    await other.locator("textarea.editor-body").fill("//other tab");
    await expect.poll(stored).toBe("//other tab");
    await other.close();
    await visitor.writeCode(ENTRY, "//this tab");
    await visitor.sees("The server did not save this draft.");
    expect(await stored()).toBe("//other tab");
    await visitor.press("Save this version");
    await expect.poll(stored).toBe("//this tab");
  });

  await visitor.press("Submit");
  await visitor.press("Submit and lock");
  await visitor.sees(/Attempt 1 was not scored/);
  await visitor.press("Ask for extra time");
  await visitor.press("Send the request");
  await visitor.sees("Extra time requested");

  const id = page.url().split("/").at(-1);
  await visitor.signOut();
  await signIn("employer");
  await page.goto(`/employer/assessments/${id}`);
  await visitor.sees("The candidate asks for extra time.");
  await visitor.audit("dossier-open");
  await visitor.press("Give extra time");
  await visitor.press("Give time");
  await visitor.sees("1 h 15 min");
  expect(errors.splice(0).filter((error) => !/ERR_INTERNET_DISCONNECTED|ERR_FAILED|409.*\/draft/.test(error))).toEqual(
    [],
  );
});

test("an employer's own challenge is refused until its tests are sound", async ({ visitor, page, signIn, errors }) => {
  const record = {
    task_id: "echo",
    title: "Echo",
    kind: "cases",
    statement: "Print the line.",
    cases: [
      { input: "a", output: "a" },
      { input: "b", output: "b", hidden: true },
    ],
    languages: { python: { starter: "print()", reference: "print('a')" } },
  };
  await signIn("employer");
  await page.goto("/employer/code-challenges/new?tab=json");
  await visitor.writeCode("Challenge as JSON", JSON.stringify(record));
  await visitor.audit("library-editor");
  await visitor.press("Save draft");
  await visitor.press("Publish");
  await visitor.sees("The tests are not sound yet.");
  expect(errors.splice(0)).toEqual([expect.stringContaining("409")]);

  await visitor.follow("Edit");
  await visitor.openTab("Code");
  await visitor.writeCode("Reference, which must pass", "print(input())");
  await visitor.press("Save draft");
  await visitor.press("Publish");
  await visitor.sees("Version 2 is published.");
  await visitor.follow("Run models");
  await visitor.sees("How models do");
});

test("an admin corrects a challenge and regrades, after a preview", async ({ visitor, signIn }) => {
  await signIn("admin");
  await visitor.go("Assessment library");
  await visitor.follow("Stamp combinations");
  await visitor.follow("Edit");
  await visitor.fill("CPU seconds", "3");
  await visitor.press("Save draft");
  await visitor.press("Publish");
  await visitor.sees("Version 2 is published.");
  await visitor.openTab("Regrades");
  await visitor.press("Preview a regrade");
  await visitor.fill("Reason", "The limit was too tight");
  await visitor.press("Preview");
  await visitor.press("Apply");
  await visitor.sees(/^Applied$/);
  await expect(visitor.row("Demo Candidate")).toContainText("Accepted");
  await visitor.audit("regrades");
});
