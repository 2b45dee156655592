paths:
  /api/employer/jobs:
    get:
      operationId: listJobs
      tags: [Employer]
      summary: List jobs
      gives: {"200": JobPostingPage}
      query: {cursor: {type: string, maxLength: 100}, limit: {type: integer, minimum: 1, maximum: 500}}
    post:
      operationId: createJob
      tags: [Employer]
      summary: Create a job
      takes: JobPostingRequest
      gives: {"201": JobPosting}
  /api/employer/jobs/{id}:
    get:
      operationId: getJob
      tags: [Employer]
      summary: Read a job
      gives: {"200": JobPosting}
    patch:
      operationId: changeJob
      tags: [Employer]
      summary: Change or close a job
      takes: JobPostingChange
      gives: {"200": JobPosting}
  /api/employer/jobs/{id}/applications:
    post:
      operationId: inviteCandidate
      tags: [Employer]
      summary: Invite a candidate to a job
      takes: ApplicationRequest
      gives: {"201": InvitedApplication}
  /api/employer/applications:
    get:
      operationId: listApplications
      tags: [Employer]
      summary: List applications
      query:
        job_id: {type: string}
        cursor: {type: string, maxLength: 100}
        limit: {type: integer, minimum: 1, maximum: 500}
      gives: {"200": ApplicationPage}
  /api/employer/applications/{id}:
    get:
      operationId: getApplication
      tags: [Employer]
      summary: Read an application
      gives: {"200": Application}
    patch:
      operationId: changeApplication
      tags: [Employer]
      summary: Change the status of an application
      takes: ApplicationChange
      gives: {"200": Application}
    delete:
      operationId: eraseApplication
      tags: [Employer]
      summary: Erase an application and its work
      gives: {"204": null}
  /api/employer/applications/{id}/invitation:
    post:
      operationId: renewCandidateInvitation
      tags: [Employer]
      summary: Make a new invitation link
      gives: {"200": InvitedApplication}
  /api/employer/applications/{id}/export:
    get:
      operationId: exportApplication
      tags: [Employer]
      summary: Export an application and its work
      gives: {"200": CandidateDataExport}
  /api/employer/applications/{id}/code-assessments:
    post:
      operationId: assignAssessment
      tags: [Employer]
      summary: Assign challenges to an open application
      description: "The reply is the first challenge; its sitting lists the others. 200: it was assigned already."
      requestBody: {required: false, content: {application/json: {schema: {$ref: AssignRequest}}}}
      gives: {"201": Dossier, "200": Dossier}
  /api/employer/code-assessments:
    get:
      operationId: listPipeline
      tags: [Employer]
      summary: List assessments
      query:
        status: {$ref: AssessmentStatus}
        job_id: {type: string}
        application_id: {type: string}
        is_risky: {type: boolean}
        cursor: {type: string, maxLength: 100}
        limit: {type: integer, minimum: 1, maximum: 500}
      gives: {"200": PipelinePage}
  /api/employer/pipeline.csv:
    get:
      operationId: exportPipeline
      tags: [Employer]
      summary: "Export the newest 10,000 assessments"
      query:
        status: {$ref: AssessmentStatus}
        job_id: {type: string}
        application_id: {type: string}
        is_risky: {type: boolean}
      responses: {"200": {description: OK, content: {text/csv: {schema: {type: string}}}}}
  /api/employer/code-assessments/{id}:
    get:
      operationId: getDossier
      tags: [Employer]
      summary: Read a dossier
      gives: {"200": Dossier}
  /api/employer/code-assessments/{id}/submissions:
    get:
      operationId: listEmployerAttempts
      tags: [Employer]
      summary: List attempts with hidden aggregates
      gives: {"200": EmployerAttemptList}
  /api/employer/code-assessments/{id}/replay:
    get:
      operationId: getReplay
      tags: [Employer]
      summary: Read the saved drafts
      gives: {"200": Replay}
  /api/employer/code-assessments/{id}/review:
    patch:
      operationId: reviewAssessment
      tags: [Employer]
      summary: Record a decision; the score stays
      takes: ReviewRequest
      gives: {"200": Dossier}
  /api/employer/code-assessments/{id}/extend:
    post:
      operationId: extendAssessment
      tags: [Employer]
      summary: Give extra time to a sitting
      takes: ExtensionRequest
      gives: {"200": Dossier}
  /api/employer/code-assessments/{id}/reopen:
    post:
      operationId: reopenAssessment
      tags: [Employer]
      summary: Reopen a locked or expired assessment
      requestBody: {required: false, content: {application/json: {schema: {$ref: ReopenRequest}}}}
      gives: {"200": Dossier}
components:
  schemas:
    JobPosting:
      type: object
      required: all
      properties:
        id: {type: string}
        title: {type: string}
        description: {type: string}
        status: {type: string, enum: [OPEN, CLOSED]}
        application_count: {type: integer}
        created_at: {$ref: Time}
    JobPostingPage:
      type: object
      required: all
      properties:
        items: {type: array, items: {$ref: JobPosting}}
        next_cursor: {type: [string, "null"]}
    JobPostingRequest:
      type: object
      additionalProperties: false
      required: [title]
      properties:
        title: {$ref: Name}
        description: {type: string, maxLength: 10000}
    JobPostingChange:
      type: object
      additionalProperties: false
      properties:
        title: {$ref: Name}
        description: {type: string, maxLength: 10000}
        status: {type: string, enum: [OPEN, CLOSED]}
    ApplicationStatus:
      type: string
      enum: [OPEN, HIRED, REJECTED, WITHDRAWN]
    Application:
      type: object
      required: all
      properties:
        id: {type: string}
        job_id: {type: string}
        job_title: {type: string}
        candidate_name: {type: string}
        candidate_email: {type: string}
        status: {$ref: ApplicationStatus}
        has_joined: {type: boolean, description: The candidate has accepted the invitation.}
        assessment_count: {type: integer}
        created_at: {$ref: Time}
    ApplicationPage:
      type: object
      required: all
      properties:
        items: {type: array, items: {$ref: Application}}
        next_cursor: {type: [string, "null"]}
    InvitedApplication:
      type: object
      required: all
      properties:
        id: {type: string}
        job_id: {type: string}
        job_title: {type: string}
        candidate_name: {type: string}
        candidate_email: {type: string}
        status: {$ref: ApplicationStatus}
        has_joined: {type: boolean, description: The candidate has accepted the invitation.}
        assessment_count: {type: integer}
        created_at: {$ref: Time}
        invitation_url: {type: string, description: Shown only now.}
        is_mailed: {type: boolean}
    ApplicationRequest:
      type: object
      required: all
      properties:
        candidate_name: {$ref: Name}
        candidate_email: {type: string, minLength: 3, maxLength: 254}
    ApplicationChange:
      type: object
      required: all
      properties:
        status: {$ref: ApplicationStatus}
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
        application_id: {type: string}
        job_id: {type: string}
        challenge_id: {type: string}
        candidate_name: {type: string}
        candidate_email: {type: string}
        organisation_name: {type: string}
        decision: {anyOf: [{$ref: ReviewDecision}, {type: "null"}]}
        risk_flag_count: {type: integer}
        integrity_risk: {type: integer}
        similarity_score: {type: [number, "null"]}
    PipelinePage:
      type: object
      required: all
      properties:
        items: {type: array, items: {$ref: PipelineRow}}
        next_cursor: {type: [string, "null"]}
    AiFeedback:
      type: object
      description: Advisory. It changes nothing.
      required: all
      properties:
        model: {type: string}
        status: {type: string, enum: [PENDING, READY, FAILED]}
        text: {type: string}
    EmployerAttempt:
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
        hidden_passed: {type: integer}
        hidden_total: {type: integer}
        time_ms: {type: number, description: Over all tests.}
        memory_kb: {type: integer}
        yardstick: {type: string}
        integrity_risk: {type: integer}
        similarity_score: {type: [number, "null"]}
        decision: {anyOf: [{$ref: ReviewDecision}, {type: "null"}]}
        ai_feedback: {anyOf: [{$ref: AiFeedback}, {type: "null"}]}
        regrade_reason: {type: [string, "null"]}
    EmployerAttemptList:
      type: object
      required: all
      properties:
        items: {type: array, items: {$ref: EmployerAttempt}}
        next_cursor: {type: [string, "null"]}
    MatchedLines:
      type: object
      required: all
      properties:
        a:
          type: array
          items: {type: integer}
          description: The first and last line in this candidate's code.
        b: {type: array, items: {type: integer}, description: The same in the other code.}
    SimilarityMatch:
      type: object
      required: all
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
        matches: {type: array, items: {$ref: MatchedLines}}
    SimilarityReport:
      type: object
      required: all
      properties:
        score: {type: number}
        is_conclusive:
          type: boolean
          description: False if the answer is too short to tell a copy from a coincidence.
        matches: {type: array, items: {$ref: SimilarityMatch}}
    ModelBaseline:
      type: object
      required: all
      properties:
        model: {type: string}
        samples: {type: integer}
        passed: {type: integer}
    IntegrityRecord:
      type: object
      required: all
      properties:
        type: {type: string}
        count: {type: integer}
        characters: {type: integer}
        created_at: {$ref: Time}
    AssessmentReview:
      type: object
      required: all
      properties:
        decision: {type: string, enum: [PASS, HOLD, REJECT, REOPEN]}
        note: {type: string}
        reviewer_name: {type: string}
        created_at: {$ref: Time}
    Dossier:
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
        application_id: {type: string}
        job_id: {type: string}
        challenge_id: {type: string}
        candidate_name: {type: string}
        candidate_email: {type: string}
        organisation_name: {type: string}
        decision: {anyOf: [{$ref: ReviewDecision}, {type: "null"}]}
        risk_flag_count: {type: integer}
        integrity_risk: {type: integer}
        similarity_score: {type: [number, "null"]}
        task: {$ref: AssessmentTask}
        sitting: {type: array, items: {$ref: SittingPart}}
        result: {anyOf: [{$ref: EmployerAttempt}, {type: "null"}], description: The attempt that counts.}
        attempts: {type: array, items: {$ref: EmployerAttempt}, description: Newest first.}
        run_count: {type: integer}
        similarity: {anyOf: [{$ref: SimilarityReport}, {type: "null"}]}
        model_baseline: {type: array, items: {$ref: ModelBaseline}}
        integrity_events: {type: array, items: {$ref: IntegrityRecord}}
        extra_time_reason: {type: [string, "null"]}
        reviews: {type: array, items: {$ref: AssessmentReview}}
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
      required: all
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
      required: all
      properties:
        at: {$ref: Time}
        language: {type: string}
        code: {type: string}
    Replay:
      type: object
      required: all
      properties:
        frames: {type: array, items: {$ref: ReplayFrame}, description: Oldest first.}
