import { History, Pause, Play } from "lucide-react";
import { useEffect, useState } from "react";
import type { Schemas } from "../../api/client";
import { useGet } from "../../api/queries";
import { CodeView } from "../../code/CodeView";
import { differenceMarks } from "../../code/marks";
import { clockText } from "../../lib/countdown";
import { Button } from "../../ui/Button";
import { Empty, Loaded } from "../../ui/States";

const FRAME_MS = 600;

function Player({ frames }: { frames: Schemas["ReplayFrame"][] }) {
  const [index, setIndex] = useState(0);
  const [wanted, setWanted] = useState(false);
  const last = frames.length - 1;
  const playing = wanted && index < last;
  useEffect(() => {
    if (!playing) return;
    const timer = setInterval(() => setIndex((at) => at + 1), FRAME_MS);
    return () => clearInterval(timer);
  }, [playing]);

  const [first, frame, before] = [frames[0], frames[Math.min(index, last)], frames[index - 1]];
  if (!first || !frame) return <Empty icon={History} title="No draft has been saved" />;
  const [, added] = differenceMarks((before ?? frame).code, frame.code);
  const elapsed = clockText(Math.round((Date.parse(frame.at) - Date.parse(first.at)) / 1000));
  function toggle(): void {
    if (index >= last) setIndex(0);
    setWanted(!playing);
  }
  return (
    <>
      <div className="row">
        <Button icon={playing ? Pause : Play} onClick={toggle} disabled={last === 0}>
          {playing ? "Pause" : "Play"}
        </Button>
        <input
          type="range"
          aria-label="Draft"
          aria-valuetext={`Draft ${index + 1}, at ${elapsed}`}
          max={last}
          value={index}
          onChange={({ target }) => setIndex(target.valueAsNumber)}
        />
        <code>{elapsed}</code>
      </div>
      <CodeView
        title={`Draft ${index + 1} of ${frames.length}`}
        code={frame.code}
        language={frame.language}
        marks={added}
        reveal={added[0]?.from}
      />
    </>
  );
}

export function Replay({ id }: { id: string }) {
  return (
    <Loaded query={useGet("/api/employer/code-assessments/{id}/replay", { id })}>
      {({ frames }) => <Player frames={frames} />}
    </Loaded>
  );
}
