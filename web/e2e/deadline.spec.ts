import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures";

test.skip(({ isMobile }) => isMobile, "It waits out a real minute, so it runs once");

test("an open page locks when time runs out, and the candidate can then take and erase their data", async ({
  visitor,
  page,
  signIn,
}) => {
  await signIn("employer");
  const job = await visitor.post("/api/employer/jobs", { title: "Short notice" });
  const application = await visitor.post(`/api/employer/jobs/${job.id}/applications`, {
    candidate_name: "Demo Latecomer",
    candidate_email: "late@example.test",
  });
  const { id } = await visitor.post(`/api/employer/applications/${application.id}/code-assessments`, {
    challenge_ids: ["java-cloud-architecture", "build-order"],
    duration_minutes: 1,
  });
  await page.goto(application.invitation_url);
  await visitor.fill("Password", "the latecomer's password");
  await visitor.press("Accept and sign in");
  await visitor.isAt("Your assessments");

  await visitor.post(`/api/candidate/code-assessments/${id}/start`);
  await page.goto(`/candidate/assessments/${id}`);
  await visitor.follow(/^Build order/);
  await visitor.isAt("Build order");
  await expect(page.getByText(/^Time ran out/)).toBeVisible({ timeout: 150_000 });
  await visitor.audit("expired");

  await visitor.go("Account");
  const [download] = await Promise.all([page.waitForEvent("download"), visitor.press("Export data")]);
  expect(readFileSync(await download.path(), "utf8")).toContain("Short notice");
  await visitor.press("Erase data");
  await visitor.tick(/^I understand/);
  await visitor.audit("erase");
  await visitor.press("Erase for good");
  await visitor.isAt("Sign in");
});
