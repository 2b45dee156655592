paths:
  /api/candidate/code-assessments:
    get:
      operationId: listCandidateAssessments
      tags: [Candidate]
      summary: List your assessments
      gives: {"200": CandidateAssessmentPage}
      query: {cursor: {type: string, maxLength: 100}, limit: {type: integer, minimum: 1, maximum: 500}}
  /api/candidate/code-assessments/{id}:
    get:
      operationId: getCandidateAssessment
      tags: [Candidate]
      summary: Read an assessment
      gives: {"200": CandidateAssessment}
  /api/candidate/code-assessments/{id}/events:
    get:
      operationId: watchCandidateAssessment
      tags: [Candidate]
      summary: Follow an assessment until it is locked and graded
      streams: CandidateAssessment
  /api/candidate/code-assessments/{id}/start:
    post:
      operationId: startAssessment
      tags: [Candidate]
      summary: Start the clock and see the task
      gives: {"200": CandidateAssessment}
  /api/candidate/code-assessments/{id}/draft:
    put:
      operationId: saveAssessmentDraft
      tags: [Candidate]
      summary: Save a draft
      takes: DraftRequest
      gives: {"200": AssessmentDraft}
  /api/candidate/code-assessments/{id}/run:
    post:
      operationId: runAssessment
      tags: [Candidate]
      summary: Run the visible tests or custom input
      takes: AssessmentRunRequest
      gives: {"200": AssessmentRun}
  /api/candidate/code-assessments/{id}/runs:
    post:
      operationId: createAssessmentRun
      tags: [Candidate]
      summary: Run the visible tests or custom input
      takes: AssessmentRunRequest
      gives: {"200": AssessmentRun}
  /api/candidate/code-assessments/{id}/runs/{run_id}:
    get:
      operationId: getAssessmentRun
      tags: [Candidate]
      summary: Read one of the last 50 runs
      gives: {"200": AssessmentRun}
  /api/candidate/code-assessments/{id}/submit:
    post:
      operationId: submitAssessment
      tags: [Candidate]
      summary: Submit for final grading
      description: "The new attempt is the first. A trusted verdict locks the assessment; any other leaves it open. 409 if it is locked, overdue or being graded. 202: still being graded; follow its events."
      takes: AssessmentSubmitRequest
      gives: {"200": CandidateAssessment, "202": CandidateAssessment}
  /api/candidate/code-assessments/{id}/submissions:
    post:
      operationId: createAssessmentSubmission
      tags: [Candidate]
      summary: Submit for final grading
      description: "The new attempt is the first. A trusted verdict locks the assessment; any other leaves it open. 409 if it is locked, overdue or being graded. 202: still being graded; follow its events."
      takes: AssessmentSubmitRequest
      gives: {"200": CandidateAssessment, "202": CandidateAssessment}
    get:
      operationId: listCandidateAttempts
      tags: [Candidate]
      summary: List your attempts
      gives: {"200": CandidateAttemptList}
  /api/candidate/code-assessments/{id}/integrity-events:
    post:
      operationId: reportIntegrityEvents
      tags: [Candidate]
      summary: Report pastes and losses of focus
      takes: IntegrityReport
      gives: {"204": null}
  /api/candidate/code-assessments/{id}/extra-time:
    post:
      operationId: requestExtraTime
      tags: [Candidate]
      summary: Ask the employer for extra time
      requestBody: {required: false, content: {application/json: {schema: {$ref: ExtraTimeRequest}}}}
      gives: {"200": CandidateAssessment}
  /api/candidate/practice:
    get:
      operationId: getPracticeTask
      tags: [Candidate]
      summary: Read the practice task
      gives: {"200": AssessmentTask}
  /api/candidate/practice/runs:
    post:
      operationId: runPracticeTask
      tags: [Candidate]
      summary: Run the practice task; nothing is stored
      takes: AssessmentRunRequest
      gives: {"200": AssessmentRun}
  /api/candidate/data:
    get:
      operationId: exportOwnCandidateData
      tags: [Candidate]
      summary: Export your applications and work
      gives: {"200": CandidateDataExport}
    delete:
      operationId: eraseOwnCandidateData
      tags: [Candidate]
      summary: Erase your applications and work
      gives: {"204": null}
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
      required: all
      properties:
        type: {type: string}
        line: {type: [integer, "null"]}
        message: {type: string}
    RubricEvidence:
      type: object
      required: all
      properties:
        line: {type: [integer, "null"]}
        points: {type: integer}
        message: {type: string}
    RubricCategory:
      type: object
      required: all
      properties:
        category: {type: string, enum: [structure, robustness, simplicity, security]}
        title: {type: string}
        score: {type: integer}
        max_score: {type: integer}
        evidence: {type: array, items: {$ref: RubricEvidence}}
    TaskFile:
      type: object
      required: all
      properties:
        name: {type: string}
        content: {type: string}
    TaskLanguage:
      type: object
      required: all
      properties:
        language: {type: string}
        title: {type: string}
        entry_name: {type: string}
        starter_code: {type: string}
        visible_tests:
          type: array
          items: {$ref: TaskFile}
          description: Unit tests or a script; empty for cases.
    TaskCase:
      type: object
      required: all
      properties:
        name: {type: string}
        input: {type: string}
        expected_output: {type: string}
        weight: {type: number}
    AssessmentTask:
      type: object
      description: What a candidate may see of a challenge.
      required: all
      properties:
        title: {type: string}
        statement: {type: string, description: Markdown.}
        kind: {type: string, enum: [cases, unit, script]}
        contract: {type: string, enum: [program, solve]}
        languages: {type: array, items: {$ref: TaskLanguage}}
        visible_cases: {type: array, items: {$ref: TaskCase}}
        time_limit_ms: {type: integer}
        memory_limit_kb: {type: integer}
    VisibleResult:
      type: object
      required: all
      properties:
        name: {type: string}
        verdict: {$ref: AssessmentVerdict}
        is_passed: {type: boolean}
        message: {type: string}
        stdout: {type: string}
        stderr: {type: string}
        time_ms: {type: number}
        memory_kb: {type: integer}
    RunEvidence:
      type: object
      description: From visible tests or custom input alone.
      required: all
      properties:
        verdict: {$ref: AssessmentVerdict}
        message: {type: string}
        compile_output: {type: string}
        violations: {type: array, items: {$ref: RiskFlag}, description: Why the verdict is POLICY_BLOCKED.}
        results: {type: array, items: {$ref: VisibleResult}}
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
      required: all
      properties:
        id: {type: string}
        language: {type: string}
        is_custom: {type: boolean}
        created_at: {$ref: Time}
        verdict: {$ref: AssessmentVerdict}
        message: {type: string}
        compile_output: {type: string}
        violations: {type: array, items: {$ref: RiskFlag}, description: Why the verdict is POLICY_BLOCKED.}
        results: {type: array, items: {$ref: VisibleResult}}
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
      required: all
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
        verdict: {anyOf: [{$ref: AssessmentVerdict}, {type: "null"}]}
        is_trusted: {type: boolean}
        score:
          type: [number, "null"]
          description: "75% of tests_score and 25% of rubric_score. Null unless the verdict is trusted."
        tests_score: {type: [number, "null"]}
        rubric_score: {type: [number, "null"]}
        rubric: {type: array, items: {$ref: RubricCategory}}
        risk_flags: {type: array, items: {$ref: RiskFlag}}
        run: {anyOf: [{$ref: RunEvidence}, {type: "null"}]}
        run_id: {type: string}
        runner_version: {type: string}
        rubric_version: {type: string}
        submitted_at: {$ref: Time}
        graded_at: {$ref: OptionalTime}
    CandidateAttemptList:
      type: object
      required: all
      properties:
        items: {type: array, items: {$ref: CandidateAttempt}}
        next_cursor: {type: [string, "null"]}
    CandidateAssessmentSummary:
      type: object
      required: all
      properties:
        id: {type: string}
        status: {$ref: AssessmentStatus}
        job_title: {type: string}
        challenge_title: {type: string}
        challenge_version: {type: integer}
        sitting_id: {type: string, description: Assessments that share a clock have the same one.}
        language: {type: string}
        assigned_at: {$ref: Time}
        due_at: {$ref: Time, description: "The latest end, whenever the clock starts."}
        duration_minutes:
          type: [integer, "null"]
          description: "The clock, with any extra time; null if there is none."
        started_at: {$ref: OptionalTime}
        deadline_at:
          $ref: Time
          description: "When work stops: the end of the clock or due_at, whichever is first."
        submitted_at: {$ref: OptionalTime}
        is_locked: {type: boolean}
        is_grading: {type: boolean}
        is_extra_time_requested: {type: boolean}
        score: {type: [number, "null"]}
        verdict: {anyOf: [{$ref: AssessmentVerdict}, {type: "null"}]}
        organisation_name: {type: string}
        has_submitted_code: {type: boolean}
        code_preview: {type: string, description: The first 220 characters of the final code.}
    CandidateAssessmentPage:
      type: object
      required: all
      properties:
        items: {type: array, items: {$ref: CandidateAssessmentSummary}}
        next_cursor: {type: [string, "null"]}
    AssessmentDraft:
      type: object
      required: all
      properties:
        language: {type: string}
        code: {type: string}
        revision: {type: integer}
        updated_at: {$ref: Time}
    SittingPart:
      type: object
      required: all
      properties:
        id: {type: string}
        challenge_title: {type: string}
        status: {$ref: AssessmentStatus}
    CandidateAssessment:
      type: object
      required: all
      properties:
        id: {type: string}
        status: {$ref: AssessmentStatus}
        job_title: {type: string}
        challenge_title: {type: string}
        challenge_version: {type: integer}
        sitting_id: {type: string, description: Assessments that share a clock have the same one.}
        language: {type: string}
        assigned_at: {$ref: Time}
        due_at: {$ref: Time, description: "The latest end, whenever the clock starts."}
        duration_minutes:
          type: [integer, "null"]
          description: "The clock, with any extra time; null if there is none."
        started_at: {$ref: OptionalTime}
        deadline_at:
          $ref: Time
          description: "When work stops: the end of the clock or due_at, whichever is first."
        submitted_at: {$ref: OptionalTime}
        is_locked: {type: boolean}
        is_grading: {type: boolean}
        is_extra_time_requested: {type: boolean}
        score: {type: [number, "null"]}
        verdict: {anyOf: [{$ref: AssessmentVerdict}, {type: "null"}]}
        organisation_name: {type: string}
        has_submitted_code: {type: boolean}
        code_preview: {type: string, description: The first 220 characters of the final code.}
        server_time_at: {$ref: Time, description: "Count down from this, not from the browser's clock."}
        task:
          anyOf: [{$ref: AssessmentTask}, {type: "null"}]
          description: Null until a timed assessment is started.
        draft: {anyOf: [{$ref: AssessmentDraft}, {type: "null"}]}
        latest_run: {anyOf: [{$ref: AssessmentRun}, {type: "null"}]}
        attempts: {type: array, items: {$ref: CandidateAttempt}, description: Newest first.}
        sitting: {type: array, items: {$ref: SittingPart}}
        integrity_disclosure: {type: string}
        hidden_notice: {type: string}
        is_final: {type: boolean}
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
          items: {$ref: IntegrityEvent}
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
          items: {$ref: IntegrityEvent}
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
          items: {$ref: IntegrityEvent}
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
          items: {$ref: IntegrityEvent}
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
      required: all
      properties:
        exported_at: {$ref: Time}
        candidate: {type: object}
        applications: {type: array, items: {type: object}}
