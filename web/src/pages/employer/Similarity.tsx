import { ShieldCheck } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { SideBySide } from "../../code/CodeView";
import type { Mark } from "../../code/marks";
import { number } from "../../lib/format";
import { Card, Disclosure } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Empty, Notice } from "../../ui/States";

const sources = { CANDIDATE: "your candidate", OTHER_ORGANISATION: "elsewhere", MODEL: "model" };

function marksOf(match: Schemas["SimilarityMatch"], side: "a" | "b"): Mark[] {
  return match.matches.map(({ [side]: [from = 0, to] }) => ({ from, to, tone: "warn" }));
}

export function Similarity({
  report,
  attempt,
}: {
  report: Schemas["SimilarityReport"];
  attempt: Schemas["EmployerAttempt"];
}) {
  return (
    <>
      {!report.is_conclusive && <Notice>This answer is too short to tell a copy from a coincidence.</Notice>}
      {report.matches.length === 0 && (
        <Empty icon={ShieldCheck} title="No similar answer">
          It was compared with other candidates' answers and with models', leaving out the starter code.
        </Empty>
      )}
      {report.matches.map((match, index) => (
        <Card key={index}>
          <Disclosure
            open={index === 0}
            summary={
              <>
                <span className="grow">
                  <strong>
                    {number(match.score)}% like {match.label}
                  </strong>
                  {!match.is_conclusive && <span className="muted"> (inconclusive)</span>}
                </span>
                <Stamp>{sources[match.source]}</Stamp>
              </>
            }
          >
            <SideBySide
              left={{
                title: "This candidate",
                code: attempt.code,
                language: attempt.language,
                marks: marksOf(match, "a"),
              }}
              right={{ title: match.label, code: match.code, language: match.language, marks: marksOf(match, "b") }}
            />
            {match.assessment_id && (
              <Link to={`/employer/assessments/${match.assessment_id}`}>Open the other dossier</Link>
            )}
          </Disclosure>
        </Card>
      ))}
    </>
  );
}
