import { NavLink } from "react-router";
import type { Schemas } from "../../api/client";
import { Stamp } from "../../ui/Stamp";

/** The challenges that share one clock. */
export function Sitting({ parts, base }: { parts: Schemas["SittingPart"][]; base: string }) {
  if (parts.length < 2) return null;
  return (
    <nav className="row sitting" aria-label="Challenges of this sitting">
      {parts.map(({ id, challenge_title, status }) => (
        <NavLink key={id} className="button" to={`${base}/${id}`}>
          {challenge_title}
          <Stamp>{status}</Stamp>
        </NavLink>
      ))}
    </nav>
  );
}
