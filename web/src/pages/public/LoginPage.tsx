import { useState } from "react";
import { Link } from "react-router";
import { api, type Body, type Schemas } from "../../api/client";
import { beginSession, useAbout } from "../../api/session";
import { words } from "../../lib/format";
import { Check, Choices, TextField } from "../../ui/Fields";
import { Form, type Values } from "../../ui/Form";
import { Notice } from "../../ui/States";
import { EmailField, Gate } from "./Gate";

type Credentials = Body<"post", "/api/auth/login">;

/** An address has one account in each organisation that invited it. */
function AccountChoice({ credentials, session }: { credentials: Credentials; session: Schemas["Session"] }) {
  const accounts = [session.user, ...(session.other_accounts ?? [])];
  const action = (values: Values) =>
    api.post("/api/auth/login", { body: { ...credentials, account_id: values.text("account") } });
  return (
    <Form submit="Continue" action={action} onDone={beginSession}>
      <Choices legend="You have several accounts. Which one?">
        {accounts.map(({ id, role, organisation_name }) => (
          <Check
            key={id}
            type="radio"
            name="account"
            value={id}
            label={organisation_name}
            hint={words(role)}
            defaultChecked={id === session.user.id}
          />
        ))}
      </Choices>
    </Form>
  );
}

export function LoginPage() {
  const about = useAbout();
  const [choice, setChoice] = useState<Parameters<typeof AccountChoice>[0]>();

  async function signIn(values: Values): Promise<void> {
    const credentials = { email: values.text("email"), password: values.raw("password") };
    const session = await api.post("/api/auth/login", { body: credentials });
    if (session.other_accounts?.length) setChoice({ credentials, session });
    else beginSession(session);
  }

  return (
    <Gate
      title="Sign in"
      below={
        <>
          New here? <Link to="/signup">Create an account</Link>. If you have lost your password, an admin can give you a
          link to set a new one.
        </>
      }
    >
      {about?.is_demo && <Notice>This is a demo. The server printed a sign-in for each role when it started.</Notice>}
      {choice ? (
        <AccountChoice {...choice} />
      ) : (
        <Form submit="Sign in" action={signIn} local>
          <EmailField />
          <TextField label="Password" name="password" type="password" autoComplete="current-password" required />
        </Form>
      )}
    </Gate>
  );
}
