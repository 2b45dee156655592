paths:
  /api/admin/code-challenges:
    get:
      operationId: listAdminCodeChallenges
      tags: [Assessment challenges]
      summary: List challenges for assessments
      gives: {"200": CodeChallengePage}
      query: {cursor: {type: string, maxLength: 100}, limit: {type: integer, minimum: 1, maximum: 500}}
    post:
      operationId: createAdminCodeChallenge
      tags: [Assessment challenges]
      summary: Draft a challenge
      takes: CodeChallengeRequest
      gives: {"201": CodeChallenge}
  /api/admin/code-challenges/{id}:
    get:
      operationId: getAdminCodeChallenge
      tags: [Assessment challenges]
      summary: Read a challenge by id or slug
      gives: {"200": CodeChallenge}
    patch:
      operationId: changeAdminCodeChallenge
      tags: [Assessment challenges]
      summary: "Version, publish or deactivate a challenge"
      takes: CodeChallengeChange
      gives: {"200": CodeChallenge}
  /api/admin/code-challenges/{id}/validate:
    post:
      operationId: validateAdminCodeChallenge
      tags: [Assessment challenges]
      summary: Check whether the newest version can be published
      gives: {"200": PublishValidation}
  /api/admin/code-regrades:
    get:
      operationId: listAdminRegrades
      tags: [Assessment challenges]
      summary: List the last 20 regrades
      query: {challenge_id: {type: string}}
      gives: {"200": RegradeList}
    post:
      operationId: createAdminRegrade
      tags: [Assessment challenges]
      summary: Preview results of older versions under the published one
      takes: RegradeRequest
      gives: {"201": Regrade}
  /api/admin/code-regrades/{id}:
    get:
      operationId: getAdminRegrade
      tags: [Assessment challenges]
      summary: Read a regrade
      gives: {"200": Regrade}
  /api/admin/code-regrades/{id}/apply:
    post:
      operationId: applyAdminRegrade
      tags: [Assessment challenges]
      summary: Make the previewed results count; the originals stay
      gives: {"200": Regrade}
  /api/admin/code-regrades/{id}/cancel:
    post:
      operationId: cancelAdminRegrade
      tags: [Assessment challenges]
      summary: Discard a preview
      gives: {"200": Regrade}
  /api/employer/code-challenges:
    get:
      operationId: listEmployerCodeChallenges
      tags: [Assessment challenges]
      summary: List challenges for assessments
      gives: {"200": CodeChallengePage}
      query: {cursor: {type: string, maxLength: 100}, limit: {type: integer, minimum: 1, maximum: 500}}
    post:
      operationId: createEmployerCodeChallenge
      tags: [Assessment challenges]
      summary: Draft a challenge
      takes: CodeChallengeRequest
      gives: {"201": CodeChallenge}
  /api/employer/code-challenges/{id}:
    get:
      operationId: getEmployerCodeChallenge
      tags: [Assessment challenges]
      summary: Read a challenge by id or slug
      gives: {"200": CodeChallenge}
    patch:
      operationId: changeEmployerCodeChallenge
      tags: [Assessment challenges]
      summary: "Version, publish or deactivate a challenge"
      takes: CodeChallengeChange
      gives: {"200": CodeChallenge}
  /api/employer/code-challenges/{id}/validate:
    post:
      operationId: validateEmployerCodeChallenge
      tags: [Assessment challenges]
      summary: Check whether the newest version can be published
      gives: {"200": PublishValidation}
  /api/employer/code-regrades:
    get:
      operationId: listEmployerRegrades
      tags: [Assessment challenges]
      summary: List the last 20 regrades
      query: {challenge_id: {type: string}}
      gives: {"200": RegradeList}
    post:
      operationId: createEmployerRegrade
      tags: [Assessment challenges]
      summary: Preview results of older versions under the published one
      takes: RegradeRequest
      gives: {"201": Regrade}
  /api/employer/code-regrades/{id}:
    get:
      operationId: getEmployerRegrade
      tags: [Assessment challenges]
      summary: Read a regrade
      gives: {"200": Regrade}
  /api/employer/code-regrades/{id}/apply:
    post:
      operationId: applyEmployerRegrade
      tags: [Assessment challenges]
      summary: Make the previewed results count; the originals stay
      gives: {"200": Regrade}
  /api/employer/code-regrades/{id}/cancel:
    post:
      operationId: cancelEmployerRegrade
      tags: [Assessment challenges]
      summary: Discard a preview
      gives: {"200": Regrade}
components:
  schemas:
    CodeChallengeSummary:
      type: object
      required: all
      properties:
        id: {type: string}
        slug: {type: string}
        title: {type: string}
        kind: {type: string, enum: [cases, unit, script]}
        tags: {type: array, items: {type: string}}
        languages: {type: array, items: {type: string}}
        status: {type: string, enum: [DRAFT, PUBLISHED, INACTIVE]}
        version: {type: integer, description: The newest.}
        published_version: {type: [integer, "null"], description: The one that new assignments get.}
        visible_case_count: {type: integer}
        hidden_case_count: {type: integer}
        is_private: {type: boolean, description: It belongs to one organisation.}
        is_editable: {type: boolean}
        assignment_count: {type: integer}
        model_baseline: {type: array, items: {$ref: ModelBaseline}}
        created_at: {$ref: Time}
    CodeChallengePage:
      type: object
      required: all
      properties:
        items: {type: array, items: {$ref: CodeChallengeSummary}}
        next_cursor: {type: [string, "null"]}
    PublishAnswer:
      type: object
      required: all
      properties:
        path: {type: string}
        language: {type: string}
        expected: {type: string, enum: [pass, fail]}
        verdict: {type: string}
        ok: {type: boolean}
        message: {type: string}
    PublishValidation:
      type: object
      required: all
      properties:
        ok: {type: boolean}
        version: {type: integer}
        problems: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
        solutions: {type: array, items: {$ref: PublishAnswer}}
        constant_score:
          type: [number, "null"]
          description: The share of the tests' weight that the best constant answer earns.
    CodeChallengeVersion:
      type: object
      required: all
      properties:
        version: {type: integer}
        created_at: {$ref: Time}
    CodeChallenge:
      type: object
      required: all
      properties:
        id: {type: string}
        slug: {type: string}
        title: {type: string}
        kind: {type: string, enum: [cases, unit, script]}
        tags: {type: array, items: {type: string}}
        languages: {type: array, items: {type: string}}
        status: {type: string, enum: [DRAFT, PUBLISHED, INACTIVE]}
        version: {type: integer, description: The newest.}
        published_version: {type: [integer, "null"], description: The one that new assignments get.}
        visible_case_count: {type: integer}
        hidden_case_count: {type: integer}
        is_private: {type: boolean, description: It belongs to one organisation.}
        is_editable: {type: boolean}
        assignment_count: {type: integer}
        model_baseline: {type: array, items: {$ref: ModelBaseline}}
        created_at: {$ref: Time}
        task: {$ref: AssessmentTask}
        record:
          type: [object, "null"]
          description: "The newest version as a native record, hidden tests included. Null unless it is editable."
        versions: {type: array, items: {$ref: CodeChallengeVersion}}
        validation:
          anyOf: [{$ref: PublishValidation}, {type: "null"}]
          description: The last one of the newest version.
    CodeChallengeRequest:
      type: object
      additionalProperties: false
      required: [record]
      properties:
        record: {type: object, description: A native record; its task_id is the slug.}
        is_active: {type: boolean, description: Publish it at once.}
    CodeChallengeChange:
      type: object
      additionalProperties: false
      properties:
        record: {type: object, description: "Becomes a new version, which is a draft until it is published."}
        is_active:
          type: boolean
          description: "True validates and publishes the newest version, or answers 409. False deactivates."
    RegradeRequest:
      type: object
      required: all
      properties:
        challenge_id: {type: string, minLength: 1, maxLength: 200}
        reason: {type: string, minLength: 1, maxLength: 1000}
    RegradeItem:
      type: object
      required: all
      properties:
        assessment_id: {type: string}
        candidate_name: {type: string}
        old_score: {type: [number, "null"]}
        old_verdict: {anyOf: [{$ref: AssessmentVerdict}, {type: "null"}]}
        new_score: {type: [number, "null"]}
        new_verdict: {anyOf: [{$ref: AssessmentVerdict}, {type: "null"}]}
    Regrade:
      type: object
      required: all
      properties:
        id: {type: string}
        challenge_id: {type: string}
        challenge_version: {type: integer}
        reason: {type: string}
        status: {type: string, enum: [GRADING, PREVIEW, APPLIED, CANCELLED]}
        items: {type: array, items: {$ref: RegradeItem}}
        created_at: {$ref: Time}
    RegradeList:
      type: object
      required: all
      properties:
        items: {type: array, items: {$ref: Regrade}}
        next_cursor: {type: [string, "null"]}
