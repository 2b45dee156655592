paths:
  /api/admin/code-assessments:
    get:
      operationId: listAllAssessments
      tags: [Assessment operations]
      summary: List the assessments of every organisation
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/AssessmentStatus"}}
        - {name: job_id, in: query, schema: {type: string}}
        - {name: application_id, in: query, schema: {type: string}}
        - {name: is_risky, in: query, schema: {type: boolean}}
        - {name: cursor, in: query, schema: {type: string, maxLength: 200}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/PipelinePage"}}}
  /api/admin/code-assessments/summary:
    get:
      operationId: getAssessmentSummary
      tags: [Assessment operations]
      summary: "Read rates, backlog and runner health"
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentSummary"}}}
  /api/admin/code-assessments/settings:
    get:
      operationId: getAssessmentSettings
      tags: [Assessment operations]
      summary: Read who gives AI feedback
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentSettings"}}}
    put:
      operationId: setAssessmentSettings
      tags: [Assessment operations]
      summary: Choose who gives AI feedback
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentSettings"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentSettings"}}}
  /api/admin/code-assessments/demo-reset:
    post:
      operationId: resetAssessmentDemo
      tags: [Assessment operations]
      summary: Put the demo organisation back as it started; 404 without --demo
      responses: {"204": {description: Done}}
  /api/admin/candidates/{id}/data:
    get:
      operationId: exportCandidateData
      tags: [Assessment operations]
      summary: "Export a candidate's data, by user id"
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateDataExport"}}}
    delete:
      operationId: eraseCandidateData
      tags: [Assessment operations]
      summary: "Erase a candidate's data, by user id"
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses: {"204": {description: Done}}
  /internal/assessment-runs:
    post:
      operationId: createInternalRun
      tags: [Assessment operations]
      summary: Run code against cases
      description: "It takes the internal-token setting, as X-Internal-Gateway-Token or a bearer token, and no account."
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/InternalRunRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/InternalRun"}}}
  /internal/assessment-runs/health:
    get:
      operationId: getInternalRunnerHealth
      tags: [Assessment operations]
      summary: Read the health of the runner
      description: "It takes the internal-token setting, as X-Internal-Gateway-Token or a bearer token, and no account."
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentRunnerHealth"}}}
components:
  schemas:
    AssessmentRunnerHealth:
      type: object
      additionalProperties: false
      required:
        [status, mode, runner_version, is_judge0_configured, is_fail_closed, fail_closed_reason,
         is_network_disabled, queue_depth, checked_at]
      properties:
        status: {type: string, enum: [UP, DOWN]}
        mode: {type: string}
        runner_version: {type: string}
        is_judge0_configured: {type: boolean}
        is_fail_closed: {type: boolean}
        fail_closed_reason: {type: [string, "null"]}
        is_network_disabled: {type: boolean}
        queue_depth: {type: integer}
        checked_at: {type: string, format: date-time}
    VerdictDay:
      type: object
      additionalProperties: false
      required: [day, verdicts]
      properties:
        day: {type: string, description: "YYYY-MM-DD, in UTC."}
        verdicts: {type: object, additionalProperties: {type: integer}}
    AssessmentSummary:
      type: object
      additionalProperties: false
      required:
        [total_assignments, status_distribution, decisions, average_score, queue_depth,
         risky_submissions, risk_backlog, attempts, accepted_rate, wrong_answer_rate,
         runtime_error_rate, compile_error_rate, timeout_rate, policy_blocked_rate,
         runner_unavailable_rate, sandbox_failure_rate, sandbox_failures, average_time_ms,
         p95_time_ms, average_integrity_risk, average_similarity_score, verdicts_by_day,
         runner_health, is_demo]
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
        verdicts_by_day: {type: array, items: {$ref: "#/components/schemas/VerdictDay"}}
        runner_health: {$ref: "#/components/schemas/AssessmentRunnerHealth"}
        is_demo: {type: boolean}
    AssessmentSettings:
      type: object
      additionalProperties: false
      required: [feedback_model]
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
        test_cases:
          type: array
          items: {$ref: "#/components/schemas/InternalCase"}
          maxItems: 100
          minItems: 1
    InternalResult:
      type: object
      additionalProperties: false
      required: [id, visibility, name, verdict, is_passed, message, stdout, stderr, time_ms, memory_kb]
      properties:
        id: {type: string}
        visibility: {type: string, enum: [VISIBLE, HIDDEN]}
        name: {type: string}
        verdict: {$ref: "#/components/schemas/AssessmentVerdict"}
        is_passed: {type: boolean}
        message: {type: string}
        stdout: {type: string}
        stderr: {type: string}
        time_ms: {type: number}
        memory_kb: {type: integer}
    InternalRun:
      type: object
      additionalProperties: false
      required:
        [status, verdict, message, compile_output, violations, results, passed, total, stdout,
         stderr, time_ms, memory_kb, time_limit_ms, memory_limit_kb, runner_version, completed_at]
      properties:
        status: {type: string, enum: [COMPLETED, POLICY_BLOCKED, FAILED]}
        verdict: {$ref: "#/components/schemas/AssessmentVerdict"}
        message: {type: string}
        compile_output: {type: string}
        violations: {type: array, items: {$ref: "#/components/schemas/RiskFlag"}}
        results: {type: array, items: {$ref: "#/components/schemas/InternalResult"}}
        passed: {type: integer}
        total: {type: integer}
        stdout: {type: string}
        stderr: {type: string}
        time_ms: {type: number}
        memory_kb: {type: integer}
        time_limit_ms: {type: integer}
        memory_limit_kb: {type: integer}
        runner_version: {type: string}
        completed_at: {type: string, format: date-time}
