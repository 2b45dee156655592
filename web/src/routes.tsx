import type { ComponentType } from "react";
import type { RouteObject } from "react-router";
import type { Role } from "./api/session";
import { LandingPage } from "./pages/public/LandingPage";
import { EitherLayout, PublicLayout, RolesOnly, SignedInLayout, SignedOutOnly } from "./shell/Layouts";
import { CrashPage, NotFoundPage, Root } from "./shell/Root";

/** A route whose code is fetched when it is first visited. */
function page<Name extends string>(
  path: string,
  load: () => Promise<Record<NoInfer<Name>, ComponentType>>,
  name: Name,
): RouteObject {
  return { path, lazy: async () => ({ Component: (await load())[name] }), ErrorBoundary: CrashPage };
}

const only = (roles: Role[], children: RouteObject[]): RouteObject => ({
  element: <RolesOnly roles={roles} />,
  children,
});

const signedOut = [
  { index: true, Component: LandingPage },
  page("login", () => import("./pages/public/LoginPage"), "LoginPage"),
  page("signup", () => import("./pages/public/SignupPage"), "SignupPage"),
];

const links = ["setup", "invitation", "reset"].map((path) =>
  page(path, () => import("./pages/public/LinkPage"), "LinkPage"),
);

const open = [
  page("docs", () => import("./pages/reference/ReferencePage"), "ReferencePage"),
  page("shared/:id", () => import("./pages/evaluation/SubmissionPage"), "SharedPage"),
  { path: "*", Component: NotFoundPage },
];

const evaluation = [
  page("challenges", () => import("./pages/evaluation/Catalogue"), "CataloguePage"),
  page("challenges/new", () => import("./pages/evaluation/ChallengeEditorPage"), "NewChallengePage"),
  page("challenges/:id", () => import("./pages/evaluation/ChallengePage"), "ChallengePage"),
  page("challenges/:id/edit", () => import("./pages/evaluation/ChallengeEditorPage"), "EditChallengePage"),
  page("submissions", () => import("./pages/evaluation/SubmissionsPage"), "SubmissionsPage"),
  page("submissions/:id", () => import("./pages/evaluation/SubmissionPage"), "SubmissionPage"),
  page("suite-runs", () => import("./pages/suites/SuiteRunsPage"), "SuiteRunsPage"),
  page("suite-runs/:id", () => import("./pages/suites/SuiteRunPage"), "SuiteRunPage"),
  page("tokens", () => import("./pages/account/TokensPage"), "TokensPage"),
];

const library = (area: string) => [
  page(`${area}/code-challenges`, () => import("./pages/library/LibraryPage"), "LibraryPage"),
  page(`${area}/code-challenges/new`, () => import("./pages/library/LibraryEditorPage"), "NewLibraryChallengePage"),
  page(`${area}/code-challenges/:id`, () => import("./pages/library/LibraryChallengePage"), "LibraryChallengePage"),
  page(
    `${area}/code-challenges/:id/edit`,
    () => import("./pages/library/LibraryEditorPage"),
    "EditLibraryChallengePage",
  ),
];

const candidate = [
  page("candidate/assessments", () => import("./pages/candidate/AssessmentsPage"), "AssessmentsPage"),
  page("candidate/assessments/:id", () => import("./pages/candidate/AssessmentPage"), "AssessmentPage"),
  page("candidate/practice", () => import("./pages/candidate/PracticePage"), "PracticePage"),
];

const employer = [
  page("employer", () => import("./pages/employer/PipelinePage"), "PipelinePage"),
  page("employer/assessments/:id", () => import("./pages/employer/DossierPage"), "DossierPage"),
  page("employer/jobs", () => import("./pages/employer/JobsPage"), "JobsPage"),
  page("employer/jobs/:id", () => import("./pages/employer/JobPage"), "JobPage"),
  ...library("employer"),
  page("employer/colleagues", () => import("./pages/employer/ColleaguesPage"), "ColleaguesPage"),
];

const admin = [
  page("admin", () => import("./pages/admin/OverviewPage"), "OverviewPage"),
  page("admin/assessments", () => import("./pages/admin/AssessmentsPage"), "AllAssessmentsPage"),
  ...library("admin"),
  page("admin/usage", () => import("./pages/admin/UsagePage"), "UsagePage"),
  page("admin/runners", () => import("./pages/admin/RunnersPage"), "RunnersPage"),
  page("admin/users", () => import("./pages/admin/UsersPage"), "UsersPage"),
  page("admin/audit", () => import("./pages/admin/AuditPage"), "AuditPage"),
];

const signedIn = [
  page("account", () => import("./pages/account/AccountPage"), "AccountPage"),
  only(["member", "employer", "admin"], evaluation),
  only(["candidate"], candidate),
  only(["employer"], employer),
  only(["admin"], admin),
];

export const routes: RouteObject[] = [
  {
    Component: Root,
    ErrorBoundary: CrashPage,
    HydrateFallback: () => null,
    children: [
      { Component: PublicLayout, children: [{ Component: SignedOutOnly, children: signedOut }, ...links] },
      { Component: EitherLayout, children: open },
      { Component: SignedInLayout, children: signedIn },
    ],
  },
];
