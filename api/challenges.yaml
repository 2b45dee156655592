paths:
  /api/challenges:
    get:
      tags: [Challenges]
      summary: Search the catalogue
      query:
        q: {$ref: Search}
        language: {$ref: Language}
        tag: {type: string}
        suite: {type: string}
        kind: {$ref: TestKind}
        visibility: {$ref: Visibility}
        archived: {type: boolean}
      lists: ChallengeSummary
    post:
      tags: [Challenges]
      summary: Make a challenge
      takes:
        type: object
        additionalProperties: false
        required: [definition]
        properties:
          definition: {$ref: Definition}
          visibility: {$ref: Visibility}
          suite: {$ref: Name}
      gives: {201: Challenge}
  /api/challenges/facets:
    get:
      tags: [Challenges]
      summary: The tags, languages and suites in use
      gives:
        200:
          type: object
          required: all
          properties: {tags: {$ref: Counts}, languages: {$ref: Counts}, suites: {$ref: Counts}}
  /api/challenges/validate:
    post:
      tags: [Challenges]
      summary: Check a definition without saving it
      description: Its references must pass, and its starters and wrong answers must fail.
      takes: {type: object, additionalProperties: false, required: all, properties: {definition: {$ref: Definition}}}
      gives: {200: Validation}
  /api/challenges/import:
    post:
      tags: [Challenges]
      summary: Import a file of any format that the command line reads
      description: >-
        JSON Lines or a JSON array, gzipped or not, or a zip or tar of challenge folders, Exercism
        exercises or ICPC packages. All is imported or nothing. A challenge that the suite has already
        gets a new version if it differs.
      parameters:
        - {name: suite, in: query, required: true, schema: {$ref: Name}}
      query: {visibility: {$ref: Visibility}}
      requestBody:
        required: true
        content: {application/octet-stream: {schema: {type: string, format: binary}}}
      gives:
        201:
          type: object
          required: all
          properties:
            suite: {type: string}
            challenges:
              type: array
              items:
                type: object
                required: all
                properties: {id: {type: string}, slug: {type: string}, title: {type: string}, version: {type: integer}}
            skipped:
              type: array
              items: {type: object, required: all, properties: {name: {type: string}, reason: {type: string}}}
  /api/challenges/export:
    get:
      tags: [Challenges]
      summary: One's own challenges, as JSON Lines that the command line and the import read
      query:
        id: {type: string}
        q: {$ref: Search}
        language: {$ref: Language}
        tag: {type: string}
        suite: {type: string}
        visibility: {$ref: Visibility}
      responses:
        200: {description: A definition a line, content: {application/x-ndjson: {schema: {type: string}}}}
  /api/challenges/{id}:
    get:
      tags: [Challenges]
      summary: Read a challenge
      description: Only its owners get hidden tests and answers, or an earlier version.
      query: {version: {type: integer, minimum: 1}}
      gives: {200: Challenge}
    patch:
      tags: [Challenges]
      summary: Save a new version, change who sees it, or archive it
      takes:
        type: object
        additionalProperties: false
        properties:
          definition: {$ref: Definition}
          base_version: {type: integer, description: The save is refused if this is no longer the latest.}
          visibility: {$ref: Visibility}
          is_archived: {type: boolean}
      gives: {200: Challenge}
  /api/challenges/{id}/versions:
    get:
      tags: [Challenges]
      summary: List its versions
      lists:
        type: object
        required: all
        properties: {id: {type: string}, version: {type: integer}, digest: {type: string}, created_at: {$ref: Time}}
  /api/challenges/{id}/validate:
    post: {tags: [Challenges], summary: Check the latest version, gives: {200: Validation}}
components:
  schemas:
    TestKind: {type: string, enum: [cases, unit, script]}
    Visibility: {type: string, enum: [private, public, reserved]}
    Counts:
      type: array
      items: {type: object, required: all, properties: {name: {type: string}, count: {type: integer}}}
    Definition:
      description: One of assay's own records; the manual's page on suites has every key.
      type: object
      additionalProperties: true
      required: [kind]
      properties:
        task_id: {description: Unique in its organisation and suite. By default it follows from the title.}
        title: {type: string}
        kind: {$ref: TestKind}
        statement: {type: string}
        tags: {type: array, items: {type: string}}
        limits: {type: object, additionalProperties: true}
        cases: {type: array, items: {type: object, additionalProperties: true}}
        languages: {type: object, additionalProperties: {type: object, additionalProperties: true}}
    ChallengeSummary:
      type: object
      required: all
      properties:
        id: {type: string}
        slug: {type: string}
        suite: {type: string, description: Empty for none.}
        title: {type: string}
        kind: {$ref: TestKind}
        visibility: {$ref: Visibility}
        organisation_id: {type: string, description: Empty for the server's own.}
        tags: {type: array, items: {type: string}}
        languages: {type: array, items: {$ref: Language}}
        version: {type: integer}
        version_id: {type: string}
        is_archived: {type: boolean}
        is_owner: {type: boolean}
        created_at: {$ref: Time}
        updated_at: {$ref: Time}
    Challenge:
      allOf:
        - $ref: ChallengeSummary
        - {type: object, required: all, properties: {definition: {$ref: Definition}, has_hidden_tests: {type: boolean}}}
    Validation:
      type: object
      required: all
      properties:
        challenge: {type: string}
        ok: {type: boolean}
        problems: {type: array, items: {type: string}}
        solutions:
          type: array
          items:
            type: object
            required: all
            properties:
              path: {type: string}
              language: {$ref: Language}
              expected: {type: string, enum: [pass, fail]}
              verdict: {$ref: Verdict}
              ok: {type: boolean}
              message: {type: string}
        skipped:
          type: array
          items: {type: object, required: all, properties: {path: {type: string}, reason: {type: string}}}
