paths:
  /api/grade:
    post:
      tags: [Rewards]
      summary: Grade a batch of solutions or raw replies, and wait for the results
      description: >-
        Nothing is stored, and no rate limit applies: under load a request waits its turn. A sample
        takes its challenge and its language from the request, unless it names its own.
      takes:
        type: object
        additionalProperties: false
        required: [samples]
        properties:
          challenge: {$ref: Definition}
          challenge_id: {type: string}
          language: {$ref: Language}
          stop_at_failure:
            type: boolean
            default: false
            description: The verdict is the same and comes sooner, but the tests left out count as failed.
          samples:
            type: array
            minItems: 1
            maxItems: 1024
            items:
              type: object
              additionalProperties: false
              description: It has one of solution, completion and reply.
              properties:
                solution: {type: string, description: 'A whole program, function or body.'}
                completion: {type: string, description: It continues the challenge's prefix.}
                reply: {type: string, description: 'A chat reply, from which the code is extracted.'}
                challenge: {$ref: Definition}
                challenge_id: {type: string}
                language: {$ref: Language}
      gives:
        200:
          type: object
          required: all
          properties:
            results: {type: array, items: {$ref: Result}, description: In the order of the samples.}
  /sandboxfusion/run_code:
    post:
      tags: [Rewards]
      summary: Run a program, as SandboxFusion does
      description: >-
        No rate limit applies: under load a request waits its turn. Limits above the server's are cut
        to them. A fault of the server's is a SandboxError with the status 504, which verl retries.
      takes:
        type: object
        required: [code, language]
        properties:
          code: {type: string}
          language: {type: string, enum: [python, nodejs, typescript, java, go, c, cpp, bash]}
          stdin: {type: string}
          run_timeout: {type: number, minimum: 0.001, default: 10, description: 'Seconds, by the clock.'}
          compile_timeout: {type: number, description: Ignored. A compiler has 20 seconds of CPU time.}
          memory_limit_MB: {type: number, default: -1, description: 0 or less is the server's most.}
          files:
            type: object
            maxProperties: 2000
            additionalProperties: {$ref: OptionalText}
            description: Relative paths, and their contents in base64.
          fetch_files: {type: array, maxItems: 16, items: {type: string, maxLength: 1000}}
      gives: {200: RunCodeReply, 504: RunCodeReply}
      responses:
        '200': {description: Success}
        default:
          description: A refusal
          content:
            application/json:
              schema: {type: object, required: all, properties: {detail: {type: string}}}
components:
  schemas:
    RunCodeStep:
      type: [object, 'null']
      required: all
      properties:
        status: {type: string, enum: [Finished, TimeLimitExceeded]}
        execution_time: {type: number}
        return_code: {type: [integer, 'null'], description: 128 and the signal if one ended it; 137 for memory.}
        stdout: {type: string}
        stderr: {type: string}
    RunCodeReply:
      type: object
      required: all
      properties:
        status: {type: string, enum: [Success, Failed, SandboxError]}
        message: {type: string}
        compile_result: {$ref: RunCodeStep}
        run_result: {$ref: RunCodeStep}
        executor_pod_name: {$ref: OptionalText}
        files: {type: object, additionalProperties: {type: string}}
