paths:
  /api/employer/jobs:
    get:
      operationId: listJobs
      tags: [Employer]
      summary: List jobs
      parameters:
        - {name: cursor, in: query, schema: {type: string, maxLength: 200}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/JobPostingPage"}}}
    post:
      operationId: createJob
      tags: [Employer]
      summary: Create a job
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/JobPostingRequest"}}}
      responses:
        "201":
          description: Created
          content: {application/json: {schema: {$ref: "#/components/schemas/JobPosting"}}}
  /api/employer/jobs/{id}:
    get:
      operationId: getJob
      tags: [Employer]
      summary: Read a job
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/JobPosting"}}}
    patch:
      operationId: changeJob
      tags: [Employer]
      summary: Change or close a job
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/JobPostingChange"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/JobPosting"}}}
  /api/employer/jobs/{id}/applications:
    post:
      operationId: inviteCandidate
      tags: [Employer]
      summary: Invite a candidate to a job
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ApplicationRequest"}}}
      responses:
        "201":
          description: Created
          content: {application/json: {schema: {$ref: "#/components/schemas/InvitedApplication"}}}
  /api/employer/applications:
    get:
      operationId: listApplications
      tags: [Employer]
      summary: List applications
      parameters:
        - {name: job_id, in: query, schema: {type: string}}
        - {name: cursor, in: query, schema: {type: string, maxLength: 200}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/ApplicationPage"}}}
  /api/employer/applications/{id}:
    get:
      operationId: getApplication
      tags: [Employer]
      summary: Read an application
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Application"}}}
    patch:
      operationId: changeApplication
      tags: [Employer]
      summary: Change the status of an application
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ApplicationChange"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Application"}}}
    delete:
      operationId: eraseApplication
      tags: [Employer]
      summary: Erase an application and its work
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses: {"204": {description: Done}}
  /api/employer/applications/{id}/invitation:
    post:
      operationId: renewCandidateInvitation
      tags: [Employer]
      summary: Make a new invitation link
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/InvitedApplication"}}}
  /api/employer/applications/{id}/export:
    get:
      operationId: exportApplication
      tags: [Employer]
      summary: Export an application and its work
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CandidateDataExport"}}}
  /api/employer/applications/{id}/code-assessments:
    post:
      operationId: assignAssessment
      tags: [Employer]
      summary: Assign challenges to an open application
      description: The reply is the first challenge; its sitting lists the others.
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: "#/components/schemas/AssignRequest"}}}
      responses:
        "201":
          description: Created
          content: {application/json: {schema: {$ref: "#/components/schemas/Dossier"}}}
        "200":
          description: It was assigned already
          content: {application/json: {schema: {$ref: "#/components/schemas/Dossier"}}}
  /api/employer/code-assessments:
    get:
      operationId: listPipeline
      tags: [Employer]
      summary: List assessments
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
  /api/employer/pipeline.csv:
    get:
      operationId: exportPipeline
      tags: [Employer]
      summary: "Export the newest 10,000 assessments"
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/AssessmentStatus"}}
        - {name: job_id, in: query, schema: {type: string}}
        - {name: application_id, in: query, schema: {type: string}}
        - {name: is_risky, in: query, schema: {type: boolean}}
      responses: {"200": {description: OK, content: {text/csv: {schema: {type: string}}}}}
  /api/employer/code-assessments/{id}:
    get:
      operationId: getDossier
      tags: [Employer]
      summary: Read a dossier
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Dossier"}}}
  /api/employer/code-assessments/{id}/submissions:
    get:
      operationId: listEmployerAttempts
      tags: [Employer]
      summary: List attempts with hidden aggregates
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/EmployerAttemptList"}}}
  /api/employer/code-assessments/{id}/replay:
    get:
      operationId: getReplay
      tags: [Employer]
      summary: Read the saved drafts
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {description: OK, content: {application/json: {schema: {$ref: "#/components/schemas/Replay"}}}}
  /api/employer/code-assessments/{id}/review:
    patch:
      operationId: reviewAssessment
      tags: [Employer]
      summary: Record a decision; the score stays
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ReviewRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Dossier"}}}
  /api/employer/code-assessments/{id}/extend:
    post:
      operationId: extendAssessment
      tags: [Employer]
      summary: Give extra time to a sitting
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ExtensionRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Dossier"}}}
  /api/employer/code-assessments/{id}/reopen:
    post:
      operationId: reopenAssessment
      tags: [Employer]
      summary: Reopen a locked or expired assessment
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: "#/components/schemas/ReopenRequest"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Dossier"}}}
components:
  schemas:
    JobPosting:
      type: object
      additionalProperties: false
      required: [id, title, description, status, application_count, created_at]
      properties:
        id: {type: string}
        title: {type: string}
        description: {type: string}
        status: {type: string, enum: [OPEN, CLOSED]}
        application_count: {type: integer}
        created_at: {type: string, format: date-time}
    JobPostingPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/JobPosting"}}
        next_cursor: {type: [string, "null"]}
    JobPostingRequest:
      type: object
      additionalProperties: false
      required: [title]
      properties:
        title: {type: string, minLength: 1, maxLength: 200}
        description: {type: string, maxLength: 10000}
    JobPostingChange:
      type: object
      additionalProperties: false
      properties:
        title: {type: string, minLength: 1, maxLength: 200}
        description: {type: string, maxLength: 10000}
        status: {type: string, enum: [OPEN, CLOSED]}
    ApplicationStatus:
      type: string
      enum: [OPEN, HIRED, REJECTED, WITHDRAWN]
    Application:
      type: object
      additionalProperties: false
      required:
        [id, job_id, job_title, candidate_name, candidate_email, status, has_joined,
         assessment_count, created_at]
      properties:
        id: {type: string}
        job_id: {type: string}
        job_title: {type: string}
        candidate_name: {type: string}
        candidate_email: {type: string}
        status: {$ref: "#/components/schemas/ApplicationStatus"}
        has_joined: {type: boolean, description: The candidate has accepted the invitation.}
        assessment_count: {type: integer}
        created_at: {type: string, format: date-time}
    ApplicationPage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Application"}}
        next_cursor: {type: [string, "null"]}
    InvitedApplication:
      type: object
      additionalProperties: false
      required:
        [id, job_id, job_title, candidate_name, candidate_email, status, has_joined,
         assessment_count, created_at, invitation_url, is_mailed]
      properties:
        id: {type: string}
        job_id: {type: string}
        job_title: {type: string}
        candidate_name: {type: string}
        candidate_email: {type: string}
        status: {$ref: "#/components/schemas/ApplicationStatus"}
        has_joined: {type: boolean, description: The candidate has accepted the invitation.}
        assessment_count: {type: integer}
        created_at: {type: string, format: date-time}
        invitation_url: {type: string, description: Shown only now.}
        is_mailed: {type: boolean}
    ApplicationRequest:
      type: object
      additionalProperties: false
      required: [candidate_name, candidate_email]
      properties:
        candidate_name: {type: string, minLength: 1, maxLength: 200}
        candidate_email: {type: string, minLength: 3, maxLength: 254}
    ApplicationChange:
      type: object
      additionalProperties: false
      required: [status]
      properties:
        status: {$ref: "#/components/schemas/ApplicationStatus"}
    AssignRequest:
      type: object
      additionalProperties: false
      properties:
        challenge_id:
          type: string
          minLength: 1
          maxLength: 200
          description: An id or a slug; by default java-cloud-architecture.
        challenge_ids:
          type: array
          items: {type: string, minLength: 1, maxLength: 200}
          maxItems: 10
          description: "Several, under one clock."
        languages:
          type: array
          items: {type: string, minLength: 1, maxLength: 20}
          maxItems: 7
          description: Those that the candidate may choose from; by default all of the challenge's.
        language: {type: string, minLength: 1, maxLength: 20, description: The only one allowed.}
        due_at: {type: string, minLength: 1, maxLength: 40, description: ISO 8601; by default in seven days.}
        duration_minutes: {type: [integer, "null"], minimum: 1, maximum: 10080}
    ReviewDecision:
      type: string
      enum: [PASS, HOLD, REJECT]
    PipelineRow:
      type: object
      additionalProperties: false
      required:
        [id, status, job_title, challenge_title, challenge_version, sitting_id, language,
         assigned_at, due_at, duration_minutes, started_at, deadline_at, submitted_at, is_locked,
         is_grading, is_extra_time_requested, score, verdict, application_id, job_id, challenge_id,
         candidate_name, candidate_email, organisation_name, decision, risk_flag_count,
         integrity_risk, similarity_score]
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
        application_id: {type: string}
        job_id: {type: string}
        challenge_id: {type: string}
        candidate_name: {type: string}
        candidate_email: {type: string}
        organisation_name: {type: string}
        decision: {anyOf: [{$ref: "#/components/schemas/ReviewDecision"}, {type: "null"}]}
        risk_flag_count: {type: integer}
        integrity_risk: {type: integer}
        similarity_score: {type: [number, "null"]}
    PipelinePage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/PipelineRow"}}
        next_cursor: {type: [string, "null"]}
    AiFeedback:
      type: object
      description: Advisory. It changes nothing.
      additionalProperties: false
      required: [model, status, text]
      properties:
        model: {type: string}
        status: {type: string, enum: [PENDING, READY, FAILED]}
        text: {type: string}
    EmployerAttempt:
      type: object
      additionalProperties: false
      required:
        [id, attempt_number, kind, status, language, code, code_hash, notes, challenge_version,
         verdict, is_trusted, score, tests_score, rubric_score, rubric, risk_flags, run, run_id,
         runner_version, rubric_version, submitted_at, graded_at, hidden_passed, hidden_total,
         time_ms, memory_kb, yardstick, integrity_risk, similarity_score, decision, ai_feedback,
         regrade_reason]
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
        hidden_passed: {type: integer}
        hidden_total: {type: integer}
        time_ms: {type: number, description: Over all tests.}
        memory_kb: {type: integer}
        yardstick: {type: string}
        integrity_risk: {type: integer}
        similarity_score: {type: [number, "null"]}
        decision: {anyOf: [{$ref: "#/components/schemas/ReviewDecision"}, {type: "null"}]}
        ai_feedback: {anyOf: [{$ref: "#/components/schemas/AiFeedback"}, {type: "null"}]}
        regrade_reason: {type: [string, "null"]}
    EmployerAttemptList:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/EmployerAttempt"}}
        next_cursor: {type: [string, "null"]}
    MatchedLines:
      type: object
      additionalProperties: false
      required: [a, b]
      properties:
        a:
          type: array
          items: {type: integer}
          description: The first and last line in this candidate's code.
        b: {type: array, items: {type: integer}, description: The same in the other code.}
    SimilarityMatch:
      type: object
      additionalProperties: false
      required: [source, label, assessment_id, score, is_conclusive, language, code, matches]
      properties:
        source: {type: string, enum: [CANDIDATE, OTHER_ORGANISATION, MODEL]}
        label:
          type: string
          description: "A candidate of yours, a model, or nothing that identifies anyone."
        assessment_id: {type: [string, "null"]}
        score: {type: number}
        is_conclusive: {type: boolean}
        language: {type: string}
        code:
          type: string
          description: "Of another organisation's candidate, only the matched lines, without comments."
        matches: {type: array, items: {$ref: "#/components/schemas/MatchedLines"}}
    SimilarityReport:
      type: object
      additionalProperties: false
      required: [score, is_conclusive, matches]
      properties:
        score: {type: number}
        is_conclusive:
          type: boolean
          description: False if the answer is too short to tell a copy from a coincidence.
        matches: {type: array, items: {$ref: "#/components/schemas/SimilarityMatch"}}
    ModelBaseline:
      type: object
      additionalProperties: false
      required: [model, samples, passed]
      properties:
        model: {type: string}
        samples: {type: integer}
        passed: {type: integer}
    IntegrityRecord:
      type: object
      additionalProperties: false
      required: [type, count, characters, created_at]
      properties:
        type: {type: string}
        count: {type: integer}
        characters: {type: integer}
        created_at: {type: string, format: date-time}
    AssessmentReview:
      type: object
      additionalProperties: false
      required: [decision, note, reviewer_name, created_at]
      properties:
        decision: {$ref: "#/components/schemas/ReviewDecision"}
        note: {type: string}
        reviewer_name: {type: string}
        created_at: {type: string, format: date-time}
    Dossier:
      type: object
      additionalProperties: false
      required:
        [id, status, job_title, challenge_title, challenge_version, sitting_id, language,
         assigned_at, due_at, duration_minutes, started_at, deadline_at, submitted_at, is_locked,
         is_grading, is_extra_time_requested, score, verdict, application_id, job_id, challenge_id,
         candidate_name, candidate_email, organisation_name, decision, risk_flag_count,
         integrity_risk, similarity_score, task, sitting, result, attempts, run_count, similarity,
         model_baseline, integrity_events, extra_time_reason, reviews, suggested_decision]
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
        application_id: {type: string}
        job_id: {type: string}
        challenge_id: {type: string}
        candidate_name: {type: string}
        candidate_email: {type: string}
        organisation_name: {type: string}
        decision: {anyOf: [{$ref: "#/components/schemas/ReviewDecision"}, {type: "null"}]}
        risk_flag_count: {type: integer}
        integrity_risk: {type: integer}
        similarity_score: {type: [number, "null"]}
        task: {$ref: "#/components/schemas/AssessmentTask"}
        sitting: {type: array, items: {$ref: "#/components/schemas/SittingPart"}}
        result:
          anyOf: [{$ref: "#/components/schemas/EmployerAttempt"}, {type: "null"}]
          description: The attempt that counts.
        attempts:
          type: array
          items: {$ref: "#/components/schemas/EmployerAttempt"}
          description: Newest first.
        run_count: {type: integer}
        similarity: {anyOf: [{$ref: "#/components/schemas/SimilarityReport"}, {type: "null"}]}
        model_baseline: {type: array, items: {$ref: "#/components/schemas/ModelBaseline"}}
        integrity_events: {type: array, items: {$ref: "#/components/schemas/IntegrityRecord"}}
        extra_time_reason: {type: [string, "null"]}
        reviews: {type: array, items: {$ref: "#/components/schemas/AssessmentReview"}}
        suggested_decision: {type: [string, "null"], description: "PASS or HOLD, never REJECT."}
    ReviewRequest:
      type: object
      description: Other fields are ignored.
      required: [decision]
      properties:
        decision: {type: string, enum: [PASS, HOLD, REJECT, ADVANCE], description: ADVANCE means PASS.}
        note: {type: string, maxLength: 1000}
    ExtensionRequest:
      type: object
      additionalProperties: false
      required: [minutes]
      properties:
        minutes:
          type: integer
          minimum: 0
          maximum: 43200
          description: Added to the clock and to due_at. 0 declines a request.
    ReopenRequest:
      type: object
      additionalProperties: false
      properties:
        reason: {type: string, maxLength: 1000}
        due_at:
          type: string
          minLength: 1
          maxLength: 40
          description: By default in seven days. A clock starts afresh.
    ReplayFrame:
      type: object
      additionalProperties: false
      required: [at, language, code]
      properties:
        at: {type: string, format: date-time}
        language: {type: string}
        code: {type: string}
    Replay:
      type: object
      additionalProperties: false
      required: [frames]
      properties:
        frames: {type: array, items: {$ref: "#/components/schemas/ReplayFrame"}, description: Oldest first.}
