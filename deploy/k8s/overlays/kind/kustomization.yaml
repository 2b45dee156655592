# For the cluster of ../../kind.yaml, at http://localhost:8000, with the image assay:local loaded.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay
resources: [../../base]
images: [{ name: assay, newTag: local }]
replicas: [{ name: server, count: 1 }]
configMapGenerator:
  - name: assay
    behavior: merge
    literals: [ASSAY_PUBLIC_URL=http://localhost:8000]
patches:
  - target: { kind: Service, name: server }
    patch: |
      - { op: add, path: /spec/type, value: NodePort }
      - { op: add, path: /spec/ports/0/nodePort, value: 30080 }
  - target: { kind: HorizontalPodAutoscaler }
    patch: |
      - { op: replace, path: /spec/minReplicas, value: 1 }
  - target: { kind: Deployment, name: runner }
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests
        value: { cpu: 500m, memory: 1Gi }
