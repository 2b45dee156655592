# Judge0 CE 1.13.1. These requests are read as Judge0 reads them, and not checked against this file.
paths:
  /judge0:
    get:
      tags: [Judge0]
      summary: Nothing; it needs no token
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/submissions:
    post:
      tags: [Judge0]
      summary: Create a submission
      description: The body may also be a form. With wait=true the reply is the finished submission.
      query: {wait: {$ref: Judge0Flag}, base64_encoded: {$ref: Judge0Flag}, fields: {$ref: Judge0Fields}}
      takes: Judge0Input
      gives: {201: Judge0Submission, 422: Judge0Complaints}
      responses: {'201': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
    get:
      tags: [Judge0]
      summary: List the caller's submissions, newest first
      query: {page: {type: integer}, per_page: {type: integer, maximum: 100}, base64_encoded: {$ref: Judge0Flag}, fields: {$ref: Judge0Fields}}
      gives: {200: Judge0Submissions}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/submissions/batch:
    post:
      tags: [Judge0]
      summary: Create up to 20 submissions
      query: {base64_encoded: {$ref: Judge0Flag}}
      takes: {type: object, required: all, properties: {submissions: {type: array, items: {$ref: Judge0Input}}}}
      gives: {201: Judge0Created, 422: Judge0Created}
      responses: {'201': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
    get:
      tags: [Judge0]
      summary: Read up to 20 submissions; an unknown one is null
      query: {tokens: {type: string}, base64_encoded: {$ref: Judge0Flag}, fields: {$ref: Judge0Fields}}
      gives: {200: Judge0Submissions}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/submissions/{token}:
    get:
      tags: [Judge0]
      summary: Read a submission
      query: {base64_encoded: {$ref: Judge0Flag}, fields: {$ref: Judge0Fields}}
      gives: {200: Judge0Submission}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
    delete:
      tags: [Judge0]
      summary: Delete a finished submission
      query: {fields: {$ref: Judge0Fields}}
      gives: {200: Judge0Submission}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/languages:
    get:
      tags: [Judge0]
      summary: The languages
      gives: {200: {type: array, items: {$ref: Judge0Language}}}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/languages/all:
    get:
      tags: [Judge0]
      summary: The same, with is_archived
      gives: {200: {type: array, items: {$ref: Judge0Language}}}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/languages/{id}:
    get:
      tags: [Judge0]
      summary: A language
      gives: {200: Judge0Language}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/statuses:
    get:
      tags: [Judge0]
      summary: The statuses
      gives: {200: {type: array, items: {$ref: Judge0Status}}}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/about:
    get:
      tags: [Judge0]
      summary: The version of the API
      gives: {200: {type: object, additionalProperties: {type: string}}}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/config_info:
    get:
      tags: [Judge0]
      summary: Defaults, maxima and what is allowed
      gives: {200: {type: object, minProperties: 39}}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/system_info:
    get:
      tags: [Judge0]
      summary: The server's processor and memory
      gives: {200: {type: object, additionalProperties: {type: string}}}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/workers:
    get:
      tags: [Judge0]
      summary: The queue and the runners' slots
      gives: {200: {type: array, items: {type: object}}}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/statistics:
    get:
      tags: [Judge0]
      summary: Counts of the caller's submissions
      gives: {200: {type: object}}
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/version:
    get:
      tags: [Judge0]
      summary: The version of the API, as text
      responses: {'200': {description: Success, content: {text/plain: {schema: {type: string}}}}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/isolate:
    get:
      tags: [Judge0]
      summary: The sandbox, as text
      responses: {'200': {description: Success, content: {text/plain: {schema: {type: string}}}}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/license:
    get:
      tags: [Judge0]
      summary: The licence, as text
      responses: {'200': {description: Success, content: {text/plain: {schema: {type: string}}}}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/authenticate:
    post:
      tags: [Judge0]
      summary: Check the token
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
  /judge0/authorize:
    post:
      tags: [Judge0]
      summary: Check the token
      responses: {'200': {description: Success}, default: {$ref: '#/components/responses/Judge0Refusal'}}
components:
  responses:
    Judge0Refusal:
      description: A refusal. 401 and 403 have no body.
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}, status: {type: integer}}}
  schemas:
    Judge0Flag: {type: string, description: Only "true" counts.}
    Judge0Fields: {type: string, description: 'Names between commas, or * for all.'}
    Judge0Decimal: {type: [string, number, 'null'], description: Seconds. Replies have a string.}
    Judge0Count: {type: [integer, 'null']}
    Judge0Status: {type: object, required: all, properties: {id: {type: integer}, description: {type: string}}}
    Judge0Language:
      type: object
      required: [id, name]
      properties:
        id: {type: integer}
        name: {type: string}
        is_archived: {type: boolean}
        source_file: {$ref: OptionalText}
        compile_cmd: {$ref: OptionalText}
        run_cmd: {type: string}
    Judge0Input:
      type: object
      properties:
        language_id: {type: integer}
        source_code: {$ref: OptionalText}
        stdin: {$ref: OptionalText}
        expected_output: {$ref: OptionalText}
        compiler_options: {$ref: OptionalText}
        command_line_arguments: {$ref: OptionalText}
        cpu_time_limit: {$ref: Judge0Decimal}
        cpu_extra_time: {$ref: Judge0Decimal}
        wall_time_limit: {$ref: Judge0Decimal}
        memory_limit: {$ref: Judge0Count}
        stack_limit: {$ref: Judge0Count}
        max_processes_and_or_threads: {$ref: Judge0Count}
        max_file_size: {$ref: Judge0Count}
        number_of_runs: {$ref: Judge0Count}
        enable_per_process_and_thread_time_limit: {type: boolean}
        enable_per_process_and_thread_memory_limit: {type: boolean}
        redirect_stderr_to_stdout: {type: boolean}
        enable_network: {type: boolean, description: true is refused.}
        callback_url: {$ref: OptionalText}
        additional_files: {type: [string, 'null'], description: A zip archive in base64.}
    Judge0Submission:
      allOf:
        - $ref: Judge0Input
        - type: object
          properties:
            token: {type: string}
            status: {$ref: Judge0Status}
            status_id: {type: integer}
            language: {$ref: Judge0Language}
            stdout: {$ref: OptionalText}
            stderr: {$ref: OptionalText}
            compile_output: {$ref: OptionalText}
            message: {$ref: OptionalText}
            time: {$ref: Judge0Decimal}
            wall_time: {$ref: Judge0Decimal}
            memory: {$ref: Judge0Count}
            exit_code: {$ref: Judge0Count}
            exit_signal: {$ref: Judge0Count}
            created_at: {$ref: Time}
            finished_at: {$ref: OptionalTime}
            error: {type: string, description: 'After wait=true, if the output is not UTF-8.'}
    Judge0Submissions:
      type: object
      required: [submissions]
      properties:
        submissions: {type: array, items: {anyOf: [{$ref: Judge0Submission}, {type: 'null'}]}}
        meta: {type: object, additionalProperties: {$ref: Judge0Count}}
    Judge0Complaints: {type: object, additionalProperties: {type: array, items: {type: string}}}
    Judge0Created:
      type: array
      items:
        anyOf:
          - {type: object, required: all, properties: {token: {type: string}}}
          - $ref: Judge0Complaints
