apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: assay
spec:
  tls:
    - { hosts: [assay.example.test], secretName: assay-tls }
  rules:
    - host: assay.example.test
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: server, port: { name: http } } }
