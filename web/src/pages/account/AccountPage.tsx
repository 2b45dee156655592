import { api } from "../../api/client";
import { beginSession, useUser } from "../../api/session";
import { count, dateTime, words } from "../../lib/format";
import { TextField } from "../../ui/Fields";
import { Facts } from "../../ui/Figures";
import { Form, type Values } from "../../ui/Form";
import { Card, Page } from "../../ui/Page";
import { CandidateData } from "../assessment/CandidateData";
import { forgetWork } from "../candidate/draft";
import { NewPasswordField } from "../public/Gate";

function changePassword(values: Values) {
  return api.post("/api/auth/change-password", {
    body: { current_password: values.raw("current"), new_password: values.raw("password") },
  });
}

export function AccountPage() {
  const user = useUser();
  const facts = {
    Name: user.name,
    Email: user.email,
    Role: words(user.role),
    Organisation: user.organisation_name,
    Joined: dateTime(user.created_at),
    "Model quota": user.role !== "candidate" && `${count(user.model_quota, "request")} left`,
  };
  return (
    <Page title="Account">
      <div className="columns">
        <Card title="Profile">
          <Facts of={facts} />
        </Card>
        <Card title="Password">
          <Form
            submit="Change password"
            done="Password changed. Your other sessions have ended."
            action={changePassword}
            onDone={beginSession}
            resets
          >
            <input hidden readOnly autoComplete="username" value={user.email ?? ""} />
            <TextField
              label="Current password"
              name="current"
              type="password"
              autoComplete="current-password"
              required
            />
            <NewPasswordField label="New password" />
          </Form>
        </Card>
        {user.role === "candidate" && (
          <Card title="Your data">
            <p>Take a copy of your applications and work, or have them erased.</p>
            <CandidateData
              whose="your"
              read={() => api.get("/api/candidate/data")}
              erase={() => api.delete("/api/candidate/data").then(() => forgetWork())}
            />
          </Card>
        )}
      </div>
    </Page>
  );
}
