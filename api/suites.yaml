paths:
  /api/suite-runs:
    post:
      tags: [Suite runs]
      summary: Ask several models for many challenges
      description: >-
        It takes the challenges that match every filter given. Each is posed in the languages that it
        names, unless languages says otherwise. Each sample is a submission.
      takes:
        type: object
        additionalProperties: false
        required: [models]
        properties:
          name: {$ref: Name}
          models: {type: array, minItems: 1, maxItems: 20, items: {$ref: ModelName}}
          challenge_ids: {type: array, minItems: 1, maxItems: 20000, items: {type: string}}
          suite: {type: string}
          tag: {type: string}
          languages: {type: array, minItems: 1, maxItems: 7, items: {$ref: Language}}
          samples_per_task: {type: integer, minimum: 1, maximum: 1000, default: 1}
          max_attempts: {$ref: MaxAttempts}
          options: {$ref: ModelOptions}
          api_keys: {type: object, description: By provider., additionalProperties: {$ref: ApiKey}}
      gives: {202: SuiteRun}
    get: {tags: [Suite runs], summary: List the organisation's suite runs, lists: SuiteRun}
  /api/suite-runs/{id}:
    get: {tags: [Suite runs], summary: Read a run's progress, gives: {200: SuiteRun}}
  /api/suite-runs/{id}/events:
    get: {tags: [Suite runs], summary: Follow it, streams: SuiteRun}
  /api/suite-runs/{id}/cancel:
    post: {tags: [Suite runs], summary: Cancel the samples that have no result, gives: {200: SuiteRun}}
  /api/suite-runs/{id}/leaderboard:
    get:
      tags: [Suite runs]
      summary: Each model's pass@k with 95% intervals, the best first
      gives: {200: {type: object, required: all, properties: {models: {type: array, items: {$ref: ModelScore}}}}}
  /api/suite-runs/{id}/grid:
    get:
      tags: [Suite runs]
      summary: Each task by each model
      gives:
        200:
          type: object
          required: all
          properties:
            models: {type: array, items: {type: string}}
            tasks:
              type: array
              items:
                type: object
                required: all
                properties:
                  challenge_id: {type: string}
                  title: {type: string}
                  language: {$ref: Language}
                  cells:
                    description: One for each model, in their order.
                    type: array
                    items:
                      type: object
                      required: all
                      properties:
                        graded: {type: integer, description: "Finished, without faults."}
                        passed: {type: integer, description: At the first attempt.}
                        submission_id: {type: string, description: Of the first sample.}
  /api/suite-runs/{id}/comparison:
    get:
      tags: [Suite runs]
      summary: Each model against a baseline, paired by task
      query:
        baseline: {type: string, description: A model of this run; by default its first.}
        other_run: {type: string, description: Its models are compared too.}
        k: {type: integer, minimum: 1, maximum: 1000, default: 1}
      gives: {200: {type: object, required: all, properties: {comparisons: {type: array, items: {$ref: Comparison}}}}}
components:
  schemas:
    SuiteRun:
      type: object
      required: all
      properties:
        id: {type: string}
        name: {type: string}
        organisation_id: {type: string}
        user_name: {type: string}
        models: {type: array, items: {type: string}}
        options: {$ref: ModelOptions}
        tasks: {type: integer}
        samples_per_task: {type: integer}
        max_attempts: {type: integer}
        total: {type: integer}
        done: {type: integer}
        passed: {type: integer}
        faults: {type: integer}
        status: {type: string, enum: [running, finished, cancelled]}
        is_final: {type: boolean}
        created_at: {$ref: Time}
        finished_at: {$ref: OptionalTime}
    Interval: {type: array, minItems: 2, maxItems: 2, items: {type: number}}
    Scores:
      type: object
      required: all
      properties:
        passed: {type: integer}
        faults: {type: integer}
        pass_at_k: {type: object, description: By k; from 0 to 1., additionalProperties: {type: number}}
        intervals: {type: object, additionalProperties: {$ref: Interval}}
        verdicts: {type: object, additionalProperties: {type: integer}}
    ModelScore:
      allOf:
        - $ref: Scores
        - type: object
          required: [model, tasks, samples, graded_tasks, demo, notes, input_tokens, output_tokens, cost_usd, mean_latency_ms]
          properties:
            model: {type: string}
            tasks: {type: integer}
            samples: {type: integer}
            graded_tasks: {type: integer}
            repaired: {$ref: Scores}
            suite: {type: string}
            suite_tasks: {type: integer}
            demo: {type: boolean}
            fallback: {type: boolean}
            notes: {type: array, items: {type: string}, description: What a reader must know beside the score.}
            input_tokens: {type: integer}
            cached_tokens: {type: integer}
            output_tokens: {type: integer}
            reasoning_tokens: {type: integer}
            cost_usd: {$ref: OptionalNumber}
            mean_latency_ms: {type: integer}
            truncated: {type: integer}
            refused: {type: integer}
    Flips:
      type: array
      items:
        type: object
        required: all
        properties:
          task_id: {type: string, description: The challenge's id.}
          language: {$ref: Language}
          change: {type: number}
    Comparison:
      type: object
      required: all
      properties:
        baseline: {type: string}
        model: {type: string}
        tasks: {type: integer}
        unshared_tasks: {type: integer}
        baseline_score: {type: number}
        score: {type: number}
        difference: {type: number}
        interval: {$ref: Interval}
        p_value: {type: number}
        significant: {type: boolean}
        differing_yardsticks: {type: integer, description: "Tasks whose tests, limits or toolchain differed."}
        gained: {$ref: Flips}
        lost: {$ref: Flips}
