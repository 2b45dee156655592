import { Link } from "react-router";
import { api } from "../../api/client";
import { useGet } from "../../api/queries";
import { beginSession } from "../../api/session";
import { Check, Choices, TextField } from "../../ui/Fields";
import { Form, type Values } from "../../ui/Form";
import { Loaded, Notice } from "../../ui/States";
import { EmailField, Gate, NameField, NewPasswordField } from "./Gate";

function register(values: Values) {
  const body = {
    email: values.text("email"),
    name: values.text("name"),
    password: values.raw("password"),
    organisation_name: values.optional("organisation"),
    role: values.text<"member" | "employer">("role"),
  };
  return api.post("/api/auth/register", { body });
}

export function SignupPage() {
  const about = useGet("/api/about");
  return (
    <Gate
      title="Create an account"
      below={
        <>
          Have one already? <Link to="/login">Sign in</Link>. Candidates get theirs by an employer's invitation.
        </>
      }
    >
      <Loaded query={about}>
        {({ is_signup_open }) =>
          is_signup_open ? (
            <Form submit="Create account" action={register} onDone={beginSession}>
              <Choices legend="I am here to">
                <Check type="radio" name="role" value="member" label="Evaluate models" defaultChecked />
                <Check type="radio" name="role" value="employer" label="Hire people" />
              </Choices>
              <NameField />
              <EmailField />
              <NewPasswordField />
              <TextField
                label="Organisation"
                name="organisation"
                autoComplete="organization"
                placeholder="Optional"
                maxLength={200}
              />
            </Form>
          ) : (
            <Notice>This server is by invitation. Ask its admin for a link.</Notice>
          )
        }
      </Loaded>
    </Gate>
  );
}
