apiVersion: v1
kind: Namespace
metadata:
  name: assay
  labels:
    # Only the runners' unconfined profiles fall short of "restricted".
    pod-security.kubernetes.io/enforce: privileged
    pod-security.kubernetes.io/warn: restricted
