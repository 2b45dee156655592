# Added to compose.yaml, this sends every job to a Judge0 server and starts no runner.
services:
  server:
    environment:
      ASSAY_RUNNER_MODE: judge0
      JUDGE0_BASE_URL: ${JUDGE0_BASE_URL:?set it in .env}
      JUDGE0_AUTH_TOKEN: ${JUDGE0_AUTH_TOKEN:-}
  runner:
    deploy:
      replicas: 0
