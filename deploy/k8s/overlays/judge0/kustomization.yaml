# Production, with a Judge0 server in place of the runners. No pod starts unless the Secret "assay"
# has JUDGE0_BASE_URL. A Judge0 on a private address also needs a rule in the server's NetworkPolicy.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay
resources: [../production]
patches:
  - target: { kind: Namespace }
    patch: |
      - { op: replace, path: /metadata/labels/pod-security.kubernetes.io~1enforce, value: restricted }
  - target: { name: runner|redis }
    patch: |
      { $patch: delete, apiVersion: v1, kind: Any, metadata: { name: any } }
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: server
        namespace: assay
      spec:
        template:
          spec:
            containers:
              - name: server
                env:
                  - { name: ASSAY_RUNNER_MODE, value: judge0 }
                  - name: JUDGE0_BASE_URL
                    valueFrom: { secretKeyRef: { name: assay, key: JUDGE0_BASE_URL } }
                  - name: JUDGE0_AUTH_TOKEN
                    valueFrom: { secretKeyRef: { name: assay, key: JUDGE0_AUTH_TOKEN, optional: true } }
                  - { name: ASSAY_REDIS, $patch: delete }
                  - { name: REDIS_PASSWORD, $patch: delete }
