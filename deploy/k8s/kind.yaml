# kind create cluster --config deploy/k8s/kind.yaml
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
name: assay
nodes:
  - role: control-plane
    extraPortMappings:
      - { containerPort: 30080, hostPort: 8000, listenAddress: 127.0.0.1 }
