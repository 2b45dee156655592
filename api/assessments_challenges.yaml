paths:
  /api/admin/code-challenges:
    get:
      operationId: listAdminCodeChallenges
      tags: [Assessment challenges]
      summary: List challenges for assessments
      parameters:
        - {name: cursor, in: query, schema: {type: string, maxLength: 200}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallengePage"}}}
    post:
      operationId: createAdminCodeChallenge
      tags: [Assessment challenges]
      summary: Draft a challenge
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallengeRequest"}}}
      responses:
        "201":
          description: Created
          content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallenge"}}}
  /api/admin/code-challenges/{id}:
    get:
      operationId: getAdminCodeChallenge
      tags: [Assessment challenges]
      summary: Read a challenge by id or slug
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallenge"}}}
    patch:
      operationId: changeAdminCodeChallenge
      tags: [Assessment challenges]
      summary: "Version, publish or deactivate a challenge"
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallengeChange"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallenge"}}}
  /api/admin/code-challenges/{id}/validate:
    post:
      operationId: validateAdminCodeChallenge
      tags: [Assessment challenges]
      summary: Check whether the newest version can be published
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/PublishValidation"}}}
  /api/admin/code-regrades:
    get:
      operationId: listAdminRegrades
      tags: [Assessment challenges]
      summary: List the last 20 regrades
      parameters: [{name: challenge_id, in: query, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/RegradeList"}}}
    post:
      operationId: createAdminRegrade
      tags: [Assessment challenges]
      summary: Preview results of older versions under the published one
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RegradeRequest"}}}
      responses:
        "201":
          description: Created
          content: {application/json: {schema: {$ref: "#/components/schemas/Regrade"}}}
  /api/admin/code-regrades/{id}:
    get:
      operationId: getAdminRegrade
      tags: [Assessment challenges]
      summary: Read a regrade
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Regrade"}}}
  /api/admin/code-regrades/{id}/apply:
    post:
      operationId: applyAdminRegrade
      tags: [Assessment challenges]
      summary: Make the previewed results count; the originals stay
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Regrade"}}}
  /api/admin/code-regrades/{id}/cancel:
    post:
      operationId: cancelAdminRegrade
      tags: [Assessment challenges]
      summary: Discard a preview
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Regrade"}}}
  /api/employer/code-challenges:
    get:
      operationId: listEmployerCodeChallenges
      tags: [Assessment challenges]
      summary: List challenges for assessments
      parameters:
        - {name: cursor, in: query, schema: {type: string, maxLength: 200}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallengePage"}}}
    post:
      operationId: createEmployerCodeChallenge
      tags: [Assessment challenges]
      summary: Draft a challenge
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallengeRequest"}}}
      responses:
        "201":
          description: Created
          content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallenge"}}}
  /api/employer/code-challenges/{id}:
    get:
      operationId: getEmployerCodeChallenge
      tags: [Assessment challenges]
      summary: Read a challenge by id or slug
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallenge"}}}
    patch:
      operationId: changeEmployerCodeChallenge
      tags: [Assessment challenges]
      summary: "Version, publish or deactivate a challenge"
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallengeChange"}}}
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/CodeChallenge"}}}
  /api/employer/code-challenges/{id}/validate:
    post:
      operationId: validateEmployerCodeChallenge
      tags: [Assessment challenges]
      summary: Check whether the newest version can be published
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/PublishValidation"}}}
  /api/employer/code-regrades:
    get:
      operationId: listEmployerRegrades
      tags: [Assessment challenges]
      summary: List the last 20 regrades
      parameters: [{name: challenge_id, in: query, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/RegradeList"}}}
    post:
      operationId: createEmployerRegrade
      tags: [Assessment challenges]
      summary: Preview results of older versions under the published one
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RegradeRequest"}}}
      responses:
        "201":
          description: Created
          content: {application/json: {schema: {$ref: "#/components/schemas/Regrade"}}}
  /api/employer/code-regrades/{id}:
    get:
      operationId: getEmployerRegrade
      tags: [Assessment challenges]
      summary: Read a regrade
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Regrade"}}}
  /api/employer/code-regrades/{id}/apply:
    post:
      operationId: applyEmployerRegrade
      tags: [Assessment challenges]
      summary: Make the previewed results count; the originals stay
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Regrade"}}}
  /api/employer/code-regrades/{id}/cancel:
    post:
      operationId: cancelEmployerRegrade
      tags: [Assessment challenges]
      summary: Discard a preview
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200":
          description: OK
          content: {application/json: {schema: {$ref: "#/components/schemas/Regrade"}}}
components:
  schemas:
    CodeChallengeSummary:
      type: object
      additionalProperties: false
      required:
        [id, slug, title, kind, tags, languages, status, version, published_version,
         visible_case_count, hidden_case_count, is_private, is_editable, assignment_count,
         model_baseline, created_at]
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
        model_baseline: {type: array, items: {$ref: "#/components/schemas/ModelBaseline"}}
        created_at: {type: string, format: date-time}
    CodeChallengePage:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/CodeChallengeSummary"}}
        next_cursor: {type: [string, "null"]}
    PublishAnswer:
      type: object
      additionalProperties: false
      required: [path, language, expected, verdict, ok, message]
      properties:
        path: {type: string}
        language: {type: string}
        expected: {type: string, enum: [pass, fail]}
        verdict: {type: string}
        ok: {type: boolean}
        message: {type: string}
    PublishValidation:
      type: object
      additionalProperties: false
      required: [ok, version, problems, warnings, solutions, constant_score]
      properties:
        ok: {type: boolean}
        version: {type: integer}
        problems: {type: array, items: {type: string}}
        warnings: {type: array, items: {type: string}}
        solutions: {type: array, items: {$ref: "#/components/schemas/PublishAnswer"}}
        constant_score:
          type: [number, "null"]
          description: The share of the tests' weight that the best constant answer earns.
    CodeChallengeVersion:
      type: object
      additionalProperties: false
      required: [version, created_at]
      properties:
        version: {type: integer}
        created_at: {type: string, format: date-time}
    CodeChallenge:
      type: object
      additionalProperties: false
      required:
        [id, slug, title, kind, tags, languages, status, version, published_version,
         visible_case_count, hidden_case_count, is_private, is_editable, assignment_count,
         model_baseline, created_at, task, record, versions, validation]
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
        model_baseline: {type: array, items: {$ref: "#/components/schemas/ModelBaseline"}}
        created_at: {type: string, format: date-time}
        task: {$ref: "#/components/schemas/AssessmentTask"}
        record:
          type: [object, "null"]
          description: "The newest version as a native record, hidden tests included. Null unless it is editable."
        versions: {type: array, items: {$ref: "#/components/schemas/CodeChallengeVersion"}}
        validation:
          anyOf: [{$ref: "#/components/schemas/PublishValidation"}, {type: "null"}]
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
          description: "True validates and publishes the newest version, or answers 422. False deactivates."
    RegradeRequest:
      type: object
      additionalProperties: false
      required: [challenge_id, reason]
      properties:
        challenge_id: {type: string, minLength: 1, maxLength: 200}
        reason: {type: string, minLength: 1, maxLength: 1000}
    RegradeItem:
      type: object
      additionalProperties: false
      required: [assessment_id, candidate_name, old_score, old_verdict, new_score, new_verdict]
      properties:
        assessment_id: {type: string}
        candidate_name: {type: string}
        old_score: {type: [number, "null"]}
        old_verdict: {anyOf: [{$ref: "#/components/schemas/AssessmentVerdict"}, {type: "null"}]}
        new_score: {type: [number, "null"]}
        new_verdict: {anyOf: [{$ref: "#/components/schemas/AssessmentVerdict"}, {type: "null"}]}
    Regrade:
      type: object
      additionalProperties: false
      required: [id, challenge_id, challenge_version, reason, status, items, created_at]
      properties:
        id: {type: string}
        challenge_id: {type: string}
        challenge_version: {type: integer}
        reason: {type: string}
        status: {type: string, enum: [GRADING, PREVIEW, APPLIED, CANCELLED]}
        items: {type: array, items: {$ref: "#/components/schemas/RegradeItem"}}
        created_at: {type: string, format: date-time}
    RegradeList:
      type: object
      additionalProperties: false
      required: [items, next_cursor]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Regrade"}}
        next_cursor: {type: [string, "null"]}
