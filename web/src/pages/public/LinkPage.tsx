import { useQuery } from "@tanstack/react-query";
import { Link, useLocation, useNavigate } from "react-router";
import { api, type Schemas } from "../../api/client";
import { beginSession, homes } from "../../api/session";
import { TextField } from "../../ui/Fields";
import { Form, type Values } from "../../ui/Form";
import { Loading, Notice } from "../../ui/States";
import { EmailField, Gate, NameField, NewPasswordField } from "./Gate";

const texts = {
  setup: { title: "Set up this server", submit: "Create the first admin" },
  invitation: { title: "Accept your invitation", submit: "Accept and sign in" },
  reset: { title: "Choose a new password", submit: "Save and sign in" },
};

/** Where a first-admin, invitation or reset link leads. Its token follows the #, so that it stays out of logs. */
export function LinkPage() {
  const token = useLocation().hash.slice(1);
  const navigate = useNavigate();
  const { data: link, error } = useQuery({
    queryKey: ["link", token],
    queryFn: () => api.post("/api/auth/link", { body: { token } }),
    staleTime: "static",
  });
  if (!link) {
    return (
      <Gate
        title={error ? "This link does not work" : "One moment"}
        below={
          <>
            If you have used it before, <Link to="/login">sign in</Link>.
          </>
        }
      >
        {error ? <Notice tone="bad">{error.message}</Notice> : <Loading />}
      </Gate>
    );
  }

  function accept(values: Values) {
    const details = {
      name: values.optional("name"),
      email: values.optional("email"),
      organisation_name: values.optional("organisation"),
    };
    return api.post("/api/auth/accept", { body: { token, password: values.raw("password"), ...details } });
  }
  function enter(session: Schemas["Session"]): void {
    beginSession(session);
    void navigate(homes[session.user.role], { replace: true });
  }

  return (
    <Gate title={texts[link.kind].title}>
      {link.kind === "invitation" && (
        <p>
          <strong>{link.organisation_name}</strong> has invited you. Your role will be {link.role}.
        </p>
      )}
      <Form submit={texts[link.kind].submit} action={accept} onDone={enter}>
        {link.kind === "setup" ? (
          <EmailField />
        ) : (
          <TextField label="Email" value={link.email ?? ""} autoComplete="username" readOnly />
        )}
        {link.kind !== "reset" && <NameField name={link.name} />}
        {link.kind === "setup" && (
          <TextField label="Organisation" name="organisation" placeholder="Optional" maxLength={200} />
        )}
        <NewPasswordField />
      </Form>
    </Gate>
  );
}
