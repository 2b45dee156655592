paths:
  /api/auth/register:
    post:
      tags: [Accounts]
      summary: Sign up, with an organisation of one's own
      description: Refused unless the server has open sign-up.
      takes:
        type: object
        additionalProperties: false
        required: [email, name, password]
        properties:
          email: {$ref: Email}
          name: {$ref: Name}
          password: {$ref: NewPassword}
          organisation_name: {$ref: Name}
          role: {type: string, enum: [member, employer], default: member}
      gives: {201: Session}
  /api/auth/login:
    post:
      tags: [Accounts]
      summary: Sign in
      description: >-
        An address has an account in each organisation that invited it. If the password opens several,
        the newest is signed in, and other_accounts lists the rest; choose one with account_id.
      takes:
        type: object
        additionalProperties: false
        required: [email, password]
        properties:
          email: {$ref: Email}
          password: {type: string, maxLength: 1000}
          account_id: {type: string}
      gives: {200: Session}
  /api/auth/link:
    post:
      tags: [Accounts]
      summary: Read an invitation, reset or first-admin link
      takes:
        type: object
        additionalProperties: false
        required: all
        properties:
          token: {type: string, maxLength: 100, description: 'What follows the # of the link.'}
      gives:
        200:
          type: object
          required: all
          properties:
            kind: {type: string, enum: [invitation, reset, setup]}
            email: {$ref: OptionalText}
            name: {$ref: OptionalText}
            role: {$ref: OptionalText}
            organisation_name: {$ref: OptionalText}
  /api/auth/accept:
    post:
      tags: [Accounts]
      summary: Use such a link to set a password, and sign in
      description: The first admin also gives email and name.
      takes:
        type: object
        additionalProperties: false
        required: [token, password]
        properties:
          token: {type: string, maxLength: 100}
          password: {$ref: NewPassword}
          name: {$ref: Name}
          email: {$ref: Email}
          organisation_name: {$ref: Name}
      gives: {200: Session}
  /api/auth/me:
    get:
      tags: [Accounts]
      summary: Who is calling; nulls for nobody
      gives:
        200:
          type: object
          required: all
          properties:
            user: {anyOf: [{$ref: User}, {type: 'null'}]}
            csrf_token: {$ref: OptionalText}
  /api/auth/logout:
    post: {tags: [Accounts], summary: Sign out, gives: {204: null}}
  /api/auth/change-password:
    post:
      tags: [Accounts]
      summary: Change one's password, and end one's other sessions
      takes:
        type: object
        additionalProperties: false
        required: all
        properties:
          current_password: {type: string, maxLength: 1000}
          new_password: {$ref: NewPassword}
      gives: {200: Session}
  /api/tokens:
    get: {tags: [Accounts], summary: List one's API tokens, lists: Token}
    post:
      tags: [Accounts]
      summary: Make an API token, which is shown only now
      takes:
        type: object
        additionalProperties: false
        required: [name]
        properties:
          name: {$ref: Name}
          expires_in_days: {type: integer, minimum: 1, maximum: 3650}
      gives:
        201: {allOf: [{$ref: Token}, {type: object, required: all, properties: {token: {type: string}}}]}
  /api/tokens/{id}:
    delete: {tags: [Accounts], summary: Revoke a token, gives: {204: null}}
  /api/colleagues:
    get: {tags: [Accounts], summary: List the people of one's organisation, lists: User}
  /api/invitations:
    post:
      tags: [Accounts]
      summary: Invite somebody
      description: >-
        An employer invites colleagues. An admin may choose any role, and an organisation by id or a new
        one by name. Inviting an address again replaces its link.
      takes:
        type: object
        additionalProperties: false
        required: [email]
        properties:
          email: {$ref: Email}
          name: {$ref: Name}
          role: {$ref: Role}
          organisation_id: {type: string}
          organisation_name: {$ref: Name}
      gives: {201: UserLink}
  /api/admin/users:
    get:
      tags: [Administration]
      summary: List users
      query: {q: {$ref: Search}, role: {$ref: Role}, organisation_id: {type: string}}
      lists: User
  /api/admin/users/{id}:
    patch:
      tags: [Administration]
      summary: Rename or disable a user, or change their role or quota
      takes:
        type: object
        additionalProperties: false
        properties:
          name: {$ref: Name}
          role: {$ref: Role}
          is_disabled: {type: boolean}
          model_quota: {type: integer, minimum: 0, maximum: 1000000000}
      gives: {200: User}
  /api/admin/users/{id}/reset-password:
    post: {tags: [Administration], summary: Make a link that sets a new password, gives: {201: UserLink}}
  /api/admin/organisations:
    get:
      tags: [Administration]
      summary: List organisations
      query: {q: {$ref: Search}}
      lists:
        type: object
        required: all
        properties: {id: {type: string}, name: {type: string}, created_at: {$ref: Time}}
components:
  schemas:
    Email: {type: string, minLength: 3, maxLength: 254}
    NewPassword: {type: string, minLength: 10, maxLength: 1000}
    User:
      type: object
      required: all
      properties:
        id: {type: string}
        email: {$ref: OptionalText}
        name: {type: string}
        role: {$ref: Role}
        organisation_id: {type: string}
        organisation_name: {type: string}
        is_disabled: {type: boolean}
        has_password: {type: boolean, description: False until an invitation is accepted.}
        model_quota: {type: integer, description: Requests left on the server's provider keys.}
        created_at: {$ref: Time}
    Session:
      type: object
      required: [user, csrf_token]
      properties:
        user: {$ref: User}
        csrf_token: {type: string}
        other_accounts:
          type: array
          items:
            type: object
            required: all
            properties: {id: {type: string}, role: {$ref: Role}, organisation_name: {type: string}}
    Token:
      type: object
      required: all
      properties:
        id: {type: string}
        name: {type: string}
        created_at: {$ref: Time}
        expires_at: {$ref: OptionalTime}
    UserLink:
      type: object
      required: all
      properties:
        user: {$ref: User}
        link: {$ref: OptionalText, description: Null for an invitation that was accepted before.}
        is_mailed: {type: boolean}
