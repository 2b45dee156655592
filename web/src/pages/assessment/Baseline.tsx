import type { Schemas } from "../../api/client";
import { Bar } from "../../ui/Figures";
import { Card } from "../../ui/Page";

export function BaselineCard({ baseline }: { baseline: Schemas["ModelBaseline"][] }) {
  return (
    <Card title="Model baseline">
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
