paths:
  /healthz:
    get: {tags: [Operations], summary: Whether the process answers, gives: {200: Health}}
  /readyz:
    get: {tags: [Operations], summary: Whether it reaches its database, gives: {200: Health}}
  /openapi.json:
    get: {tags: [Operations], summary: This document, gives: {200: {type: object}}}
  /metrics:
    get:
      tags: [Operations]
      summary: Metrics for Prometheus
      description: It needs an admin's token, unless the server has open metrics.
      responses:
        200: {description: The text format, content: {text/plain: {schema: {type: string}}}}
  /api/about:
    get:
      tags: [Operations]
      summary: The server's version, mode and languages
      gives:
        200:
          type: object
          required: all
          properties:
            version: {type: string}
            is_demo: {type: boolean}
            is_signup_open: {type: boolean}
            has_mail: {type: boolean}
            is_unsafe: {type: boolean, description: It runs code with no sandbox.}
            languages:
              type: array
              items:
                type: object
                required: all
                properties:
                  name: {$ref: Language}
                  title: {type: string}
                  entry_name: {type: string}
                  has_unit_tests: {type: boolean}
  /api/admin/runners:
    get:
      tags: [Administration]
      summary: Each runner, with its toolchains
      gives:
        200:
          type: object
          required: all
          properties:
            mode: {type: string}
            is_ready: {type: boolean}
            fail_closed_reason: {$ref: OptionalText}
            judge0_configured: {type: boolean}
            slots: {type: integer}
            queue_depth: {type: integer}
            runners: {type: array, items: {$ref: Runner}}
  /api/admin/audit:
    get:
      tags: [Administration]
      summary: The audit log
      query: {actor_id: {type: string}, action: {type: string}, subject: {type: string}}
      lists:
        type: object
        required: all
        properties:
          id: {type: string}
          created_at: {$ref: Time}
          actor_id: {$ref: OptionalText}
          actor_name: {$ref: OptionalText}
          action: {type: string}
          subject: {$ref: OptionalText}
          details: {type: [object, 'null'], additionalProperties: true}
          request_id: {$ref: OptionalText}
components:
  schemas:
    Health: {type: object, required: all, properties: {status: {const: ok}}}
    Runner:
      type: object
      required: all
      properties:
        id: {type: string}
        host: {type: string}
        slots: {type: integer}
        busy: {type: integer}
        isolation: {$ref: OptionalText}
        seen_at: {$ref: Time}
        languages:
          type: array
          items:
            type: object
            required: all
            properties:
              name: {type: string}
              toolchain: {type: string}
              toolchain_id: {type: string, description: The runner's part of a yardstick.}
