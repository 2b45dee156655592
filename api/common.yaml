# The files of this folder are merged into one OpenAPI 3.1 document; `assay openapi` prints it. The
# server checks each request against it. Beside plain OpenAPI, they may use this shorthand, in which
# a SCHEMA is a schema or the name of one:
#
#   takes: SCHEMA              a JSON body
#   gives: {201: SCHEMA}       JSON replies; null for none. The first status is the usual one.
#   lists: SCHEMA              a page of them, with the paging parameters
#   streams: SCHEMA            server-sent events, each a JSON value of this schema
#   query: {name: {...}}       optional query parameters
#   $ref: Name                 a schema of components.schemas
#   required: all              every property
#
# Path parameters, the problem reply and x-roles, from the route table, are added.
openapi: 3.1.0
info:
  title: assay
  description: >-
    Runs untrusted code against tests in a sandbox and reports evidence. Send an API token as a bearer
    token, as X-Auth-Token, or as the password of HTTP Basic. A browser's session needs X-CSRF-Token
    on every request but GET. Each event of a stream is the whole present state, and the stream ends
    after one with is_final.
security: [{bearer: []}, {header: []}, {basic: []}, {session: []}]
x-paging:
  cursor: {type: string, maxLength: 100, description: The next_cursor of the page before.}
  limit: {type: integer, minimum: 1, maximum: 500, default: 20}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer}
    basic: {type: http, scheme: basic}
    header: {type: apiKey, in: header, name: X-Auth-Token}
    session: {type: apiKey, in: cookie, name: assay_session}
  responses:
    Problem:
      description: A refusal or a fault. After 429, and 503 for a full queue, see Retry-After.
      content: {application/problem+json: {schema: {$ref: Problem}}}
  schemas:
    Problem:
      type: object
      required: all
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        request_id: {type: string}
    Time: {type: string, format: date-time}
    OptionalTime: {type: [string, 'null'], format: date-time}
    OptionalText: {type: [string, 'null']}
    OptionalNumber: {type: [number, 'null']}
    Name: {type: string, minLength: 1, maxLength: 200, pattern: '\S'}
    Search: {type: string, maxLength: 200}
    Role: {type: string, enum: [member, candidate, employer, admin]}
    Language: {type: string, enum: [python, javascript, typescript, java, go, c, cpp]}
    Verdict:
      type: string
      enum: [ACCEPTED, WRONG_ANSWER, RUNTIME_ERROR, TIME_LIMIT_EXCEEDED, MEMORY_LIMIT_EXCEEDED,
             OUTPUT_LIMIT_EXCEEDED, COMPILE_ERROR, POLICY_BLOCKED, RUNNER_UNAVAILABLE, GENERATION_FAILED]
