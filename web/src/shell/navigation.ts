import {
  Activity,
  BookOpen,
  BriefcaseBusiness,
  ClipboardList,
  Cpu,
  Dumbbell,
  ChartColumn,
  FlaskConical,
  KeyRound,
  Kanban,
  Library,
  type LucideIcon,
  Puzzle,
  ScrollText,
  Trophy,
  UserRound,
  Users,
} from "lucide-react";
import type { Role } from "../api/session";

export const EVALUATORS: Role[] = ["member", "employer", "admin"];

interface Group {
  title: string;
  roles: Role[];
  links: [label: string, to: string, icon: LucideIcon][];
}

export const navigation: Group[] = [
  {
    title: "Administration",
    roles: ["admin"],
    links: [
      ["Overview", "/admin", Activity],
      ["Runners", "/admin/runners", Cpu],
      ["Assessment library", "/admin/code-challenges", Library],
      ["All assessments", "/admin/assessments", Kanban],
      ["Usage", "/admin/usage", ChartColumn],
      ["Users", "/admin/users", Users],
      ["Audit log", "/admin/audit", ScrollText],
    ],
  },
  {
    title: "Hiring",
    roles: ["employer"],
    links: [
      ["Pipeline", "/employer", Kanban],
      ["Jobs", "/employer/jobs", BriefcaseBusiness],
      ["Assessment library", "/employer/code-challenges", Library],
      ["Colleagues", "/employer/colleagues", Users],
    ],
  },
  {
    title: "Candidate",
    roles: ["candidate"],
    links: [
      ["Assessments", "/candidate/assessments", ClipboardList],
      ["Practice", "/candidate/practice", Dumbbell],
    ],
  },
  {
    title: "Model evaluation",
    roles: EVALUATORS,
    links: [
      ["Challenges", "/challenges", Puzzle],
      ["Submissions", "/submissions", FlaskConical],
      ["Suite runs", "/suite-runs", Trophy],
    ],
  },
  {
    title: "Developers",
    roles: EVALUATORS,
    links: [
      ["API tokens", "/tokens", KeyRound],
      ["API reference", "/docs", BookOpen],
    ],
  },
  { title: "You", roles: [...EVALUATORS, "candidate"], links: [["Account", "/account", UserRound]] },
];

/** The link that a page belongs under: the longest that its path begins with. */
export function currentLink(pathname: string): string | undefined {
  const targets = navigation.flatMap((group) => group.links.map(([, to]) => to));
  return targets.filter((to) => `${pathname}/`.startsWith(`${to}/`)).toSorted((a, b) => b.length - a.length)[0];
}
