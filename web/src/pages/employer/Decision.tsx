import { api, type Schemas } from "../../api/client";
import { words } from "../../lib/format";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Check, Choices, TextArea, TextField } from "../../ui/Fields";
import { Time } from "../../ui/Figures";
import { Form } from "../../ui/Form";
import { Card } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";

export type Dossier = Schemas["Dossier"];

export function Reviews({ reviews }: Pick<Dossier, "reviews">) {
  return (
    <ul className="ruled small">
      {reviews.map((review, index) => (
        <li key={index}>
          <p>
            <strong>{words(review.decision)}</strong>{" "}
            <span className="muted">
              by {review.reviewer_name}, <Time at={review.created_at} />
            </span>
          </p>
          <p className="plain-text">{review.note}</p>
        </li>
      ))}
    </ul>
  );
}

export function DecisionCard({ dossier: { id, decision, suggested_decision, reviews } }: { dossier: Dossier }) {
  return (
    <Card title="Decision" actions={decision && <Stamp>{decision}</Stamp>}>
      <Form
        submit="Record decision"
        done="Decision recorded"
        resets
        action={(values) =>
          api.patch("/api/employer/code-assessments/{id}/review", {
            id,
            body: { decision: values.text<Schemas["ReviewDecision"]>("decision"), note: values.optional("note") },
          })
        }
      >
        <Choices
          legend={suggested_decision ? `The evidence suggests: ${suggested_decision.toLowerCase()}` : "Your decision"}
        >
          {["PASS", "HOLD", "REJECT"].map((value) => (
            <Check key={value} type="radio" name="decision" required value={value} label={words(value)} />
          ))}
        </Choices>
        <TextArea label="Note" name="note" rows={2} maxLength={1000} hint="A decision never changes the score." />
      </Form>
      {reviews.length > 0 && <Reviews reviews={reviews} />}
    </Card>
  );
}

export function TimeActions({ dossier: { id, is_locked } }: { dossier: Dossier }) {
  if (is_locked) {
    return (
      <FormDialog
        title="Reopen this assessment?"
        description="The candidate can work and submit again, and a clock starts afresh. Earlier attempts are kept."
        trigger={<Button>Reopen</Button>}
        submit="Reopen"
        done="Reopened"
        action={(values) =>
          api.post("/api/employer/code-assessments/{id}/reopen", {
            id,
            body: { reason: values.optional("reason"), due_at: values.time("due") },
          })
        }
      >
        <TextArea label="Reason" name="reason" maxLength={1000} placeholder="Optional" />
        <TextField label="Due" name="due" type="datetime-local" hint="In seven days, unless you say." />
      </FormDialog>
    );
  }
  return (
    <FormDialog
      title="Give extra time"
      trigger={<Button>Give extra time</Button>}
      submit="Give time"
      done="Saved"
      action={(values) =>
        api.post("/api/employer/code-assessments/{id}/extend", { id, body: { minutes: values.number("minutes") ?? 0 } })
      }
    >
      <TextField
        label="Minutes"
        name="minutes"
        type="number"
        required
        min={0}
        max={43_200}
        defaultValue={30}
        hint="Added to the clock and the due date. 0 declines a request."
      />
    </FormDialog>
  );
}
