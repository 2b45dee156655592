paths:
  /api/providers:
    get:
      tags: [Submissions]
      summary: The providers that can be asked, and one's quota
      gives:
        200:
          type: object
          required: all
          properties:
            model_quota: {type: [integer, 'null'], description: Requests left on the server's keys; null for no limit.}
            providers:
              type: array
              items:
                type: object
                required: all
                properties:
                  name: {type: string}
                  is_configured: {type: boolean, description: It works without a key of one's own.}
                  uses_quota: {type: boolean}
                  takes_key: {type: boolean}
  /api/providers/{id}/models:
    get:
      tags: [Submissions]
      summary: The models of a configured provider, as PROVIDER/NAME
      gives: {200: {type: object, required: all, properties: {models: {type: array, items: {type: string}}}}}
  /api/submissions:
    post:
      tags: [Submissions]
      summary: Ask a model, or hand in code
      description: It answers at once, when the submission is stored. Give either model or code.
      takes:
        type: object
        additionalProperties: false
        required: [challenge_id]
        properties:
          challenge_id: {type: string}
          language: {$ref: Language, description: By default the challenge's first.}
          code: {type: string, maxLength: 500000}
          model: {$ref: ModelName}
          api_key: {$ref: ApiKey}
          options: {$ref: ModelOptions}
          max_attempts: {$ref: MaxAttempts}
      gives: {202: Submission}
    get:
      tags: [Submissions]
      summary: The organisation's submissions; for an admin, everybody's
      query:
        challenge_id: {type: string}
        suite_run_id: {type: string}
        standalone: {type: boolean, description: Leave out the samples of suite runs.}
        status: {$ref: SubmissionStatus}
        model: {type: string}
        language: {$ref: Language}
        organisation_id: {type: string}
      lists: SubmissionSummary
  /api/submissions/{id}:
    get: {tags: [Submissions], summary: Read a submission, gives: {200: Submission}}
  /api/submissions/{id}/events:
    get: {tags: [Submissions], summary: Follow a submission, streams: Submission}
  /api/submissions/{id}/cancel:
    post: {tags: [Submissions], summary: Cancel it, gives: {200: Submission}}
  /api/submissions/{id}/rerun:
    post:
      tags: [Submissions]
      summary: Submit it again, to the challenge's latest version
      takes:
        type: object
        additionalProperties: false
        properties:
          same_code: {type: boolean, default: false, description: Test the model's last answer, and do not ask again.}
          api_key: {$ref: ApiKey}
      gives: {202: Submission}
  /api/submissions/{id}/share:
    post: {tags: [Submissions], summary: Make a link that anybody can open, gives: {200: Submission}}
    delete: {tags: [Submissions], summary: Revoke the link, gives: {200: Submission}}
  /api/shared/{id}:
    get:
      tags: [Submissions]
      summary: Read a shared submission by its token, without anything hidden
      gives: {200: SharedSubmission}
  /api/challenges/{id}/models:
    get:
      tags: [Submissions]
      summary: How each model has done on the latest version, in the organisation's submissions
      gives:
        200:
          type: object
          required: all
          properties:
            models:
              type: array
              items:
                type: object
                required: all
                properties:
                  model: {type: string}
                  samples: {type: integer, description: Without faults.}
                  passed: {type: integer, description: At the first attempt.}
                  repaired_passed: {type: integer}
                  mean_score: {type: number, description: Of the last attempts; code that does not compile counts as 0.}
                  latest_id: {type: string}
  /api/admin/stats:
    get:
      tags: [Administration]
      summary: Totals, and finished submissions by day, model and language
      query: {days: {type: integer, minimum: 1, maximum: 366, default: 30}}
      gives:
        200:
          type: object
          required: all
          properties:
            users: {type: integer}
            organisations: {type: integer}
            challenges: {type: integer}
            suite_runs: {type: integer}
            submissions: {type: integer, description: "Finished ones, over all time."}
            queue_depth: {type: integer}
            days:
              type: array
              items:
                type: object
                required: all
                properties: {day_at: {$ref: Time}, verdict: {$ref: Verdict}, count: {type: integer}}
            models: {$ref: PassCounts}
            languages: {$ref: PassCounts}
components:
  schemas:
    ModelName: {type: string, maxLength: 200, pattern: '^[A-Za-z]+(/[A-Za-z0-9_@][A-Za-z0-9_.:@+-]*)+$', examples: [demo/strong]}
    ApiKey: {type: string, minLength: 1, maxLength: 4000, description: The provider's. It is kept in memory alone.}
    MaxAttempts: {type: integer, minimum: 1, maximum: 5, default: 1, description: Further ones get the visible tests' failures.}
    ModelOptions:
      description: Only those that are given, here or in the server's settings, are sent.
      type: object
      additionalProperties: false
      properties:
        temperature: {type: number, minimum: 0, maximum: 2}
        top_p: {type: number, minimum: 0, maximum: 1}
        max_tokens: {type: integer, minimum: 1, maximum: 10000000}
        seed: {type: integer, minimum: 0, maximum: 2000000000}
        reasoning_effort: {type: string, maxLength: 40}
        system_prompt: {type: string, maxLength: 20000}
    PassCounts:
      type: array
      items:
        type: object
        required: all
        properties: {name: {type: string}, count: {type: integer}, passed: {type: integer}}
    SubmissionStatus:
      description: An error is a fault of the provider or the runner, and says nothing of the code.
      type: string
      enum: [queued, generating, testing, passed, failed, error, cancelled]
    Outcome:
      type: object
      required: all
      properties:
        challenge_title: {type: string}
        challenge_version: {type: integer}
        language: {$ref: Language}
        model: {$ref: OptionalText}
        status: {$ref: SubmissionStatus}
        is_final: {type: boolean}
        verdict: {anyOf: [{$ref: Verdict}, {type: 'null'}]}
        first_verdict: {anyOf: [{$ref: Verdict}, {type: 'null'}]}
        score: {$ref: OptionalNumber}
        passed: {type: [integer, 'null']}
        total: {type: [integer, 'null']}
        attempt_count: {type: integer}
        max_attempts: {type: integer}
        created_at: {$ref: Time}
        started_at: {$ref: OptionalTime}
        finished_at: {$ref: OptionalTime}
    SubmissionSummary:
      allOf:
        - $ref: Outcome
        - type: object
          required: all
          properties:
            id: {type: string}
            challenge_id: {type: string}
            organisation_id: {type: string}
            user_name: {type: string}
            suite_run_id: {$ref: OptionalText}
            sample_index: {type: integer}
    Submission:
      allOf:
        - $ref: SubmissionSummary
        - type: object
          required: all
          properties:
            options: {$ref: ModelOptions}
            has_own_key: {type: boolean}
            share_url: {$ref: OptionalText}
            attempts: {type: array, items: {$ref: Attempt}}
    SharedSubmission:
      allOf:
        - $ref: Outcome
        - {type: object, required: all, properties: {attempts: {type: array, items: {$ref: Attempt}}}}
    Attempt:
      type: object
      required: all
      properties:
        number: {type: integer}
        finished_at: {$ref: OptionalTime}
        code: {type: string}
        other_files: {type: [object, 'null'], additionalProperties: {type: string}}
        feedback: {$ref: OptionalText, description: What the model was told before its next attempt.}
        has_logs: {type: boolean, description: False once the retention has emptied the output and the reply.}
        reply: {anyOf: [{$ref: ModelReply}, {type: 'null'}]}
        result: {anyOf: [{$ref: Result}, {type: 'null'}]}
    ModelReply:
      type: object
      required: [reply, finish, finish_reason, input_tokens, cached_tokens, output_tokens, reasoning_tokens, latency_ms, requests]
      properties:
        reply: {type: string}
        finish: {type: string, enum: [complete, truncated, refused, failed]}
        finish_reason: {$ref: OptionalText}
        provider_message: {type: string}
        input_tokens: {type: integer}
        cached_tokens: {type: integer}
        output_tokens: {type: integer}
        reasoning_tokens: {type: integer}
        latency_ms: {type: integer}
        requests: {type: integer}
        cost_usd: {type: number}
    Result:
      description: >-
        For others than the challenge's owners, the tests, the message, the output, the time and the
        memory are those of the visible tests alone.
      type: object
      required: all
      properties:
        verdict: {$ref: Verdict}
        score: {$ref: OptionalNumber}
        passed: {type: integer}
        total: {type: integer}
        hidden_passed: {type: integer}
        hidden_total: {type: integer}
        tests:
          type: array
          items:
            type: object
            required: [name, verdict, message, hidden, weight]
            properties:
              name: {type: string}
              verdict: {$ref: Verdict}
              message: {type: string}
              hidden: {type: boolean}
              weight: {type: number}
              input: {type: string, description: "These three are excerpts, of the first 20 cases that failed."}
              expected: {type: string}
              actual: {type: string}
        message: {type: string}
        tampered: {type: boolean}
        time_ms: {type: number}
        wall_ms: {type: number}
        memory_kb: {type: integer}
        stdout: {type: string}
        stderr: {type: string}
        compile_output: {type: string}
        isolation: {type: string}
        accounting: {type: string}
        toolchain: {type: string}
        yardstick: {type: string}
