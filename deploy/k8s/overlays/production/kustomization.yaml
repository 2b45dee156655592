# Put in your image, your host name (here and in ingress.yaml) and your ingress controller's addresses.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: assay
resources: [../../base, ingress.yaml]
images: [{ name: assay, newName: registry.example.test/assay, newTag: 0.1.0 }]
configMapGenerator:
  - name: assay
    behavior: merge
    literals:
      - ASSAY_PUBLIC_URL=https://assay.example.test
      - ASSAY_TRUSTED_PROXIES=10.0.0.0/8
