# The Secret "assay" is not here: docs/deployment.md shows how to make it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay
resources:
  - namespace.yaml
  - server.yaml
  - runner.yaml
  - postgres.yaml
  - redis.yaml
  - network-policies.yaml
configMapGenerator:
  - name: assay
    literals: [ASSAY_LISTEN=0.0.0.0:8000]
