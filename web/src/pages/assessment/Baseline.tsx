import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { Bar } from "../../ui/Figures";
import { Card } from "../../ui/Page";

export function BaselineCard({ baseline, challengeId }: { baseline: Schemas["ModelBaseline"][]; challengeId: string }) {
  return (
    <Card
      title="Model baseline"
      actions={
        <Link className="small" to={`/challenges/${challengeId}`}>
          Run models
        </Link>
      }
    >
      {baseline.length === 0 && <p className="muted small">No model has tried this challenge yet.</p>}
      {baseline.map(({ model, passed, samples }) => (
        <div key={model} className="stack tight">
          <div className="row spread small">
            <code>{model}</code>
            <span className="muted">
              solves {passed} of {samples}
            </span>
          </div>
          <Bar total={samples} parts={{ info: passed }} />
        </div>
      ))}
    </Card>
  );
}
