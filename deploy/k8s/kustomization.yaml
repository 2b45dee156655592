# `kubectl kustomize deploy/k8s` shows the base. Apply one of overlays/.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [base]
