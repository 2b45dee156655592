paths:
  /api/admin/code-assessments:
    get:
      operationId: listAllAssessments
      tags: [Assessment operations]
      summary: List the assessments of every organisation
      query:
        status: {$ref: AssessmentStatus}
        job_id: {type: string}
        application_id: {type: string}
        is_risky: {type: boolean}
        cursor: {type: string, maxLength: 100}
        limit: {type: integer, minimum: 1, maximum: 500}
      gives: {"200": PipelinePage}
  /api/admin/code-assessments/summary:
    get:
      operationId: getAssessmentSummary
      tags: [Assessment operations]
      summary: "Read rates, backlog and runner health"
      gives: {"200": AssessmentSummary}
  /api/admin/code-assessments/settings:
    get:
      operationId: getAssessmentSettings
      tags: [Assessment operations]
      summary: Read who gives AI feedback
      gives: {"200": AssessmentSettings}
    put:
      operationId: setAssessmentSettings
      tags: [Assessment operations]
      summary: Choose who gives AI feedback
      takes: AssessmentSettings
      gives: {"200": AssessmentSettings}
  /api/admin/candidates/{id}/data:
    get:
      operationId: exportCandidateData
      tags: [Assessment operations]
      summary: "Export a candidate's data, by user id"
      gives: {"200": CandidateDataExport}
    delete:
      operationId: eraseCandidateData
      tags: [Assessment operations]
      summary: "Erase a candidate's data, by user id"
      gives: {"204": null}
  /internal/assessment-runs:
    post:
      operationId: createInternalRun
      tags: [Assessment operations]
      summary: Run code against cases
      description: "It takes the internal-token setting, as X-Internal-Gateway-Token or a bearer token, and no account."
      takes: InternalRunRequest
      gives: {"200": InternalRun}
  /internal/assessment-runs/health:
    get:
      operationId: getInternalRunnerHealth
      tags: [Assessment operations]
      summary: Read the health of the runner
      description: "It takes the internal-token setting, as X-Internal-Gateway-Token or a bearer token, and no account."
      gives: {"200": AssessmentRunnerHealth}
components:
  schemas:
    AssessmentRunnerHealth:
      type: object
      required: all
      properties:
        status: {type: string, enum: [UP, DOWN]}
        mode: {type: string}
        runner_version: {type: string}
        is_judge0_configured: {type: boolean}
        is_fail_closed: {type: boolean}
        fail_closed_reason: {type: [string, "null"]}
        is_network_disabled: {type: boolean}
        queue_depth: {type: integer}
        checked_at: {$ref: Time}
    VerdictDay:
      type: object
      required: all
      properties:
        day: {type: string, description: "YYYY-MM-DD, in UTC."}
        verdicts: {type: object, additionalProperties: {type: integer}}
    AssessmentSummary:
      type: object
      required: all
      properties:
        total_assignments: {type: integer}
        status_distribution: {type: object, additionalProperties: {type: integer}}
        decisions: {type: object, additionalProperties: {type: integer}}
        average_score: {type: [number, "null"]}
        queue_depth: {type: integer}
        risky_submissions: {type: integer, description: Results with a risk flag that await review.}
        risk_backlog:
          type: object
          additionalProperties: {type: integer}
          description: "Those, by type of flag."
        attempts:
          type: integer
          description: "Graded in the last 30 days. The figures below are of these, and rates are percentages."
        accepted_rate: {type: number}
        wrong_answer_rate: {type: number}
        runtime_error_rate: {type: number}
        compile_error_rate: {type: number}
        timeout_rate: {type: number}
        policy_blocked_rate: {type: number}
        runner_unavailable_rate: {type: number}
        sandbox_failure_rate: {type: number}
        sandbox_failures: {type: integer}
        average_time_ms: {type: [number, "null"]}
        p95_time_ms: {type: [number, "null"]}
        average_integrity_risk: {type: [number, "null"]}
        average_similarity_score: {type: [number, "null"]}
        verdicts_by_day: {type: array, items: {$ref: VerdictDay}}
        runner_health: {$ref: AssessmentRunnerHealth}
        is_demo: {type: boolean}
    AssessmentSettings:
      type: object
      required: all
      properties:
        feedback_model:
          type: [string, "null"]
          minLength: 1
          maxLength: 200
          description: "PROVIDER/NAME, which is sent candidates' code. Null turns AI feedback off."
    InternalCase:
      type: object
      properties:
        id: {type: string, maxLength: 200}
        name: {type: string, maxLength: 200}
        visibility: {type: string, enum: [VISIBLE, HIDDEN]}
        stdin: {type: string}
        input: {type: string}
        expected_output: {type: [string, "null"]}
        weight: {type: number, minimum: 0, maximum: 1000000}
        time_limit_ms: {type: integer, minimum: 10, maximum: 20000}
        memory_limit_kb: {type: integer, minimum: 8192, maximum: 2097152}
    InternalRunRequest:
      type: object
      required: [language, code, test_cases]
      properties:
        language: {type: string, minLength: 1, maxLength: 20}
        code: {type: string, maxLength: 65536}
        contract: {type: string, enum: [program, solve], description: By default solve.}
        time_limit_ms: {type: integer, minimum: 10, maximum: 20000}
        memory_limit_kb: {type: integer, minimum: 8192, maximum: 2097152}
        max_output_bytes: {type: integer, minimum: 1, maximum: 8388608}
        test_cases: {type: array, items: {$ref: InternalCase}, maxItems: 100, minItems: 1}
    InternalResult:
      type: object
      required: all
      properties:
        id: {type: string}
        visibility: {type: string, enum: [VISIBLE, HIDDEN]}
        name: {type: string}
        verdict: {$ref: AssessmentVerdict}
        is_passed: {type: boolean}
        message: {type: string}
        stdout: {type: string}
        stderr: {type: string}
        time_ms: {type: number}
        memory_kb: {type: integer}
    InternalRun:
      type: object
      required: all
      properties:
        status: {type: string, enum: [COMPLETED, POLICY_BLOCKED, FAILED]}
        verdict: {$ref: AssessmentVerdict}
        message: {type: string}
        compile_output: {type: string}
        violations: {type: array, items: {$ref: RiskFlag}}
        results: {type: array, items: {$ref: InternalResult}}
        score: {type: [number, "null"]}
        passed: {type: integer}
        total: {type: integer}
        stdout: {type: string}
        stderr: {type: string}
        time_ms: {type: number}
        memory_kb: {type: integer}
        time_limit_ms: {type: integer}
        memory_limit_kb: {type: integer}
        runner_version: {type: string}
        completed_at: {$ref: Time}
