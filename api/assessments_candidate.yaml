paths:
  /api/candidate/code-assessments:
    get:
      operationId: listCandidateAssessments
      tags: [Candidate]
      summary: List your assessments
      parameters:
        - {name: cursor, in: query, schema: {type: string, maxLength: 200}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateAssessmentPage"}}}
  /api/candidate/code-assessments/{id}:
    get:
      operationId: getCandidateAssessment
      tags: [Candidate]
      summary: Read an assessment
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateAssessment"}}}
  /api/candidate/code-assessments/{id}/events:
    get:
      operationId: watchCandidateAssessment
      tags: [Candidate]
      summary: Follow an assessment until it is locked
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {text/event-stream: {schema: {$ref: "#/components/schemas/CandidateAssessment"}}}
  /api/candidate/code-assessments/{id}/start:
    post:
      operationId: startAssessment
      tags: [Candidate]
      summary: Start the clock and see the task
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateAssessment"}}}
  /api/candidate/code-assessments/{id}/draft:
    put:
      operationId: saveAssessmentDraft
      tags: [Candidate]
      summary: Save a draft
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/DraftRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentDraft"}}}
  /api/candidate/code-assessments/{id}/run:
    post:
      operationId: runAssessment
      tags: [Candidate]
      summary: Run the visible tests or custom input
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentRunRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentRun"}}}
  /api/candidate/code-assessments/{id}/runs:
    post:
      operationId: createAssessmentRun
      tags: [Candidate]
      summary: Run the visible tests or custom input
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentRunRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentRun"}}}
  /api/candidate/code-assessments/{id}/runs/{run_id}:
    get:
      operationId: getAssessmentRun
      tags: [Candidate]
      summary: Read one of the last 50 runs
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - {name: run_id, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentRun"}}}
  /api/candidate/code-assessments/{id}/submit:
    post:
      operationId: submitAssessment
      tags: [Candidate]
      summary: Submit for final grading
      description: "The new attempt is the first. A trusted verdict locks the assessment; any other leaves it open. 409 if it is locked, overdue or being graded."
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentSubmitRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateAssessment"}}}
        "202":
          description: Still being graded; follow its events
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateAssessment"}}}
  /api/candidate/code-assessments/{id}/submissions:
    post:
      operationId: createAssessmentSubmission
      tags: [Candidate]
      summary: Submit for final grading
      description: "The new attempt is the first. A trusted verdict locks the assessment; any other leaves it open. 409 if it is locked, overdue or being graded."
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentSubmitRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateAssessment"}}}
        "202":
          description: Still being graded; follow its events
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateAssessment"}}}
    get:
      operationId: listCandidateAttempts
      tags: [Candidate]
      summary: List your attempts
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateAttemptList"}}}
  /api/candidate/code-assessments/{id}/integrity-events:
    post:
      operationId: reportIntegrityEvents
      tags: [Candidate]
      summary: Report pastes and losses of focus
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/IntegrityReport"}}}
      responses: {"204": {description: Done}}
  /api/candidate/code-assessments/{id}/extra-time:
    post:
      operationId: requestExtraTime
      tags: [Candidate]
      summary: Ask the employer for extra time
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: "#/components/schemas/ExtraTimeRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateAssessment"}}}
  /api/candidate/practice:
    get:
      operationId: getPracticeTask
      tags: [Candidate]
      summary: Read the practice task
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentTask"}}}
  /api/candidate/practice/runs:
    post:
      operationId: runPracticeTask
      tags: [Candidate]
      summary: Run the practice task; nothing is stored
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentRunRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/AssessmentRun"}}}
  /api/candidate/data:
    get:
      operationId: exportOwnCandidateData
      tags: [Candidate]
      summary: Export your applications and work
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateDataExport"}}}
    delete:
      operationId: eraseOwnCandidateData
      tags: [Candidate]
      summary: Erase your applications and work
      responses: {"204": {description: Done}}
components:
  schemas:
    AssessmentStatus:
      type: string
      enum: [ASSIGNED, IN_PROGRESS, SUBMITTED, REVIEWED, EXPIRED]
    AssessmentVerdict:
      type: string
      enum:
        [ACCEPTED, WRONG_ANSWER, RUNTIME_ERROR, TIME_LIMIT_EXCEEDED, MEMORY_LIMIT_EXCEEDED,
         OUTPUT_LIMIT_EXCEEDED, COMPILE_ERROR, POLICY_BLOCKED, RUNNER_UNAVAILABLE]
    RiskFlag:
      type: object
      additionalProperties: false
      required: [type, line, message]
      properties:
        type: {type: string}
        line: {type: [integer, "null"]}
        message: {type: string}
    RubricEvidence:
      type: object
      additionalProperties: false
      required: [line, points, message]
      properties:
        line: {type: [integer, "null"]}
        points: {type: integer}
        message: {type: string}
    RubricCategory:
      type: object
      additionalProperties: false
      required: [category, title, score, max_score, evidence]
      properties:
        category: {type: string, enum: [structure, robustness, simplicity, security]}
        title: {type: string}
        score: {type: integer}
        max_score: {type: integer}
        evidence: {type: array, items: {$ref: "#/components/schemas/RubricEvidence"}}
    TaskFile:
      type: object
      additionalProperties: false
      required: [name, content]
      properties:
        name: {type: string}
        content: {type: string}
    TaskLanguage:
      type: object
      additionalProperties: false
      required: [language, title, entry_name, starter_code, visible_tests]
      properties:
        language: {type: string}
        title: {type: string}
        entry_name: {type: string}
        starter_code: {type: string}
        visible_tests:
          type: array
          items: {$ref: "#/components/schemas/TaskFile"}
          description: Unit tests or a script; empty for cases.
    TaskCase:
      type: object
      additionalProperties: false
      required: [name, input, expected_output, weight]
      properties:
        name: {type: string}
        input: {type: string}
        expected_output: {type: string}
        weight: {type: number}
    AssessmentTask:
      type: object
      description: What a candidate may see of a challenge.
      additionalProperties: false
      required: [title, statement, kind, contract, languages, visible_cases, time_limit_ms, memory_limit_kb]
      properties:
        title: {type: string}
        statement: {type: string, description: Markdown.}
        kind: {type: string, enum: [cases, unit, script]}
        contract: {type: string, enum: [program, solve]}
        languages: {type: array, items: {$ref: "#/components/schemas/TaskLanguage"}}
        visible_cases: {type: array, items: {$ref: "#/components/schemas/TaskCase"}}
        time_limit_ms: {type: integer}
        memory_limit_kb: {type: integer}
    VisibleResult:
      type: object
      additionalProperties: false
      required: [name, verdict, is_passed, message, stdout, stderr, time_ms, memory_kb]
      properties:
        name: {type: string}
        verdict: {$ref: "#/components/schemas/AssessmentVerdict"}
        is_passed: {type: boolean}
        message: {type: string}
        stdout: {type: string}
        stderr: {type: string}
        time_ms: {type: number}
        memory_kb: {type: integer}
    RunEvidence:
      type: object
      description: From visible tests or custom input alone.
      additionalProperties: false
      required:
        [verdict, message, compile_output, violations, results, visible_passed, visible_total,
         stdout, stderr, time_ms, memory_kb, time_limit_ms, memory_limit_kb, runner_version]
      properties:
        verdict: {$ref: "#/components/schemas/AssessmentVerdict"}
        message: {type: string}
        compile_output: {type: string}
        violations:
          type: array
          items: {$ref: "#/components/schemas/RiskFlag"}
          description: Why the verdict is POLICY_BLOCKED.
        results: {type: array, items: {$ref: "#/components/schemas/VisibleResult"}}
        visible_passed: {type: integer}
        visible_total: {type: integer}
        stdout: {type: string}
        stderr: {type: string}
        time_ms: {type: number}
        memory_kb: {type: integer}
        time_limit_ms: {type: integer}
        memory_limit_kb: {type: integer}
        runner_version: {type: string}
    AssessmentRun:
      type: object
      additionalProperties: false
      required:
        [id, language, is_custom, created_at, verdict, message, compile_output, violations, results,
         visible_passed, visible_total, stdout, stderr, time_ms, memory_kb, time_limit_ms,
         memory_limit_kb, runner_version]
      properties:
        id: {type: string}
        language: {type: string}
        is_custom: {type: boolean}
        created_at: {type: string, format: date-time}
        verdict: {$ref: "#/components/schemas/AssessmentVerdict"}
        message: {type: string}
        compile_output: {type: string}
        violations:
          type: array
          items: {$ref: "#/components/schemas/RiskFlag"}
          description: Why the verdict is POLICY_BLOCKED.
        results: {type: array, items: {$ref: "#/components/schemas/VisibleResult"}}
        visible_passed: {type: integer}
        visible_total: {type: integer}
        stdout: {type: string}
        stderr: {type: string}
        time_ms: {type: number}
        memory_kb: {type: integer}
        time_limit_ms: {type: integer}
        memory_limit_kb: {type: integer}
        runner_version: {type: string}
    CandidateAttempt:
      type: object
      additionalProperties: false
      required:
        [id, attempt_number, kind, status, language, code, code_hash, notes, challenge_version,
         verdict, is_trusted, score, tests_score, rubric_score, rubric, risk_flags, run, run_id,
         runner_version, rubric_version, submitted_at, graded_at]
      properties:
        id: {type: string}
        attempt_number: {type: integer}
        kind: {type: string, enum: [SUBMISSION, LAST_DRAFT, REGRADE]}
        status: {type: string, enum: [GRADING, GRADED]}
        language: {type: string}
        code: {type: string}
        code_hash: {type: string}
        notes: {type: string}
        challenge_version: {type: integer}
        verdict: {anyOf: [{$ref: "#/components/schemas/AssessmentVerdict"}, {type: "null"}]}
        is_trusted: {type: boolean}
        score:
          type: [number, "null"]
          description: "75% of tests_score and 25% of rubric_score. Null unless the verdict is trusted."
        tests_score: {type: [number, "null"]}
        rubric_score: {type: [number, "null"]}
        rubric: {type: array, items: {$ref: "#/components/schemas/RubricCategory"}}
        risk_flags: {type: array, items: {$ref: "#/components/schemas/RiskFlag"}}
        run: {anyOf: [{$ref: "#/components/schemas/RunEvidence"}, {type: "null"}]}
        run_id: {type: string}
        runner_version: {type: string}
        rubric_version: {type: string}
        submitted_at: {type: string, format: date-time}
        graded_at: {type: [string, "null"], format: date-time}
    CandidateAttemptList:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/CandidateAttempt"}}
        next_cursor: {type: [string, "null"]}
    CandidateAssessmentSummary:
      type: object
      additionalProperties: false
      required:
        [id, status, job_title, challenge_title, challenge_version, sitting_id, language,
         assigned_at, due_at, duration_minutes, started_at, deadline_at, submitted_at, is_locked,
         is_grading, is_extra_time_requested, score, verdict, organisation_name, has_submitted_code,
         code_preview]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/AssessmentStatus"}
        job_title: {type: string}
        challenge_title: {type: string}
        challenge_version: {type: integer}
        sitting_id: {type: string, description: Assessments that share a clock have the same one.}
        language: {type: string}
        assigned_at: {type: string, format: date-time}
        due_at: {type: string, format: date-time, description: "The latest end, whenever the clock starts."}
        duration_minutes:
          type: [integer, "null"]
          description: "The clock, with any extra time; null if there is none."
        started_at: {type: [string, "null"], format: date-time}
        deadline_at:
          type: string
          format: date-time
          description: "When work stops: the end of the clock or due_at, whichever is first."
        submitted_at: {type: [string, "null"], format: date-time}
        is_locked: {type: boolean}
        is_grading: {type: boolean}
        is_extra_time_requested: {type: boolean}
        score: {type: [number, "null"]}
        verdict: {anyOf: [{$ref: "#/components/schemas/AssessmentVerdict"}, {type: "null"}]}
        organisation_name: {type: string}
        has_submitted_code: {type: boolean}
        code_preview: {type: string, description: The first 220 characters of the final code.}
    CandidateAssessmentPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/CandidateAssessmentSummary"}}
        next_cursor: {type: [string, "null"]}
    AssessmentDraft:
      type: object
      additionalProperties: false
      required: [language, code, revision, updated_at]
      properties:
        language: {type: string}
        code: {type: string}
        revision: {type: integer}
        updated_at: {type: string, format: date-time}
    SittingPart:
      type: object
      additionalProperties: false
      required: [id, challenge_title, status]
      properties:
        id: {type: string}
        challenge_title: {type: string}
        status: {$ref: "#/components/schemas/AssessmentStatus"}
    CandidateAssessment:
      type: object
      additionalProperties: false
      required:
        [id, status, job_title, challenge_title, challenge_version, sitting_id, language,
         assigned_at, due_at, duration_minutes, started_at, deadline_at, submitted_at, is_locked,
         is_grading, is_extra_time_requested, score, verdict, organisation_name, has_submitted_code,
         code_preview, server_time_at, task, draft, latest_run, attempts, sitting,
         integrity_disclosure, hidden_notice, integrity_events]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/AssessmentStatus"}
        job_title: {type: string}
        challenge_title: {type: string}
        challenge_version: {type: integer}
        sitting_id: {type: string, description: Assessments that share a clock have the same one.}
        language: {type: string}
        assigned_at: {type: string, format: date-time}
        due_at: {type: string, format: date-time, description: "The latest end, whenever the clock starts."}
        duration_minutes:
          type: [integer, "null"]
          description: "The clock, with any extra time; null if there is none."
        started_at: {type: [string, "null"], format: date-time}
        deadline_at:
          type: string
          format: date-time
          description: "When work stops: the end of the clock or due_at, whichever is first."
        submitted_at: {type: [string, "null"], format: date-time}
        is_locked: {type: boolean}
        is_grading: {type: boolean}
        is_extra_time_requested: {type: boolean}
        score: {type: [number, "null"]}
        verdict: {anyOf: [{$ref: "#/components/schemas/AssessmentVerdict"}, {type: "null"}]}
        organisation_name: {type: string}
        has_submitted_code: {type: boolean}
        code_preview: {type: string, description: The first 220 characters of the final code.}
        server_time_at:
          type: string
          format: date-time
          description: "Count down from this, not from the browser's clock."
        task:
          anyOf: [{$ref: "#/components/schemas/AssessmentTask"}, {type: "null"}]
          description: Null until a timed assessment is started.
        draft: {anyOf: [{$ref: "#/components/schemas/AssessmentDraft"}, {type: "null"}]}
        latest_run: {anyOf: [{$ref: "#/components/schemas/AssessmentRun"}, {type: "null"}]}
        attempts:
          type: array
          items: {$ref: "#/components/schemas/CandidateAttempt"}
          description: Newest first.
        sitting: {type: array, items: {$ref: "#/components/schemas/SittingPart"}}
        integrity_disclosure: {type: string}
        hidden_notice: {type: string}
        integrity_events:
          type: object
          additionalProperties: {type: integer}
          description: "What has been recorded, by type."
    IntegrityEvent:
      type: object
      required: [type]
      properties:
        type: {type: string, enum: [PASTE_BURST, FOCUS_LOSS, TAB_HIDDEN]}
        count: {type: integer, minimum: 1, maximum: 1000}
        characters: {type: integer, minimum: 0, maximum: 10000000}
    IntegrityReport:
      type: object
      properties:
        integrity_events:
          type: array
          items: {$ref: "#/components/schemas/IntegrityEvent"}
          maxItems: 50
          description: Those since the last report.
        client_fingerprint: {type: string, maxLength: 96, description: A random id that the browser keeps.}
    DraftRequest:
      type: object
      required: [code]
      properties:
        language: {type: string, minLength: 1, maxLength: 20}
        code: {type: string, maxLength: 65536}
        revision:
          type: integer
          minimum: 0
          maximum: 1000000000
          description: "The revision that this edit began from. If a newer one is stored, the answer is 409."
        integrity_events:
          type: array
          items: {$ref: "#/components/schemas/IntegrityEvent"}
          maxItems: 50
          description: Those since the last report.
        client_fingerprint: {type: string, maxLength: 96, description: A random id that the browser keeps.}
    AssessmentRunRequest:
      type: object
      required: [code]
      properties:
        language: {type: string, minLength: 1, maxLength: 20}
        code: {type: string, maxLength: 65536}
        custom_input:
          type: [string, "null"]
          maxLength: 65536
          description: Runs on this instead of the visible cases.
        integrity_events:
          type: array
          items: {$ref: "#/components/schemas/IntegrityEvent"}
          maxItems: 50
          description: Those since the last report.
        client_fingerprint: {type: string, maxLength: 96, description: A random id that the browser keeps.}
    AssessmentSubmitRequest:
      type: object
      description: Other fields are ignored.
      required: [code]
      properties:
        language: {type: string, minLength: 1, maxLength: 20}
        code: {type: string, maxLength: 65536}
        notes: {type: string, maxLength: 1200}
        integrity_events:
          type: array
          items: {$ref: "#/components/schemas/IntegrityEvent"}
          maxItems: 50
          description: Those since the last report.
        client_fingerprint: {type: string, maxLength: 96, description: A random id that the browser keeps.}
    ExtraTimeRequest:
      type: object
      additionalProperties: false
      properties:
        reason: {type: string, maxLength: 1000}
    CandidateDataExport:
      type: object
      additionalProperties: false
      required: [exported_at, applications]
      properties:
        exported_at: {type: string, format: date-time}
        applications: {type: array, items: {type: object}}
