apiVersion: apps/v1
kind: Deployment
metadata:
  name: runner
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: runner }
  template:
    metadata:
      labels: { app.kubernetes.io/name: runner }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      # Kubernetes unmasks /proc only in a pod with a user namespace of its own.
      hostUsers: false
      terminationGracePeriodSeconds: 120
      containers:
        - name: runner
          image: assay
          args: [runner, --jobs, "2", --ready-file, /tmp/ready]
          env:
            - name: REDIS_PASSWORD
              valueFrom: { secretKeyRef: { name: assay, key: REDIS_PASSWORD } }
            - name: ASSAY_REDIS
              value: redis://:$(REDIS_PASSWORD)@redis
          readinessProbe:
            exec: { command: [test, -e, /tmp/ready] }
            periodSeconds: 5
          resources:
            requests: { cpu: "2", memory: 3Gi }
            limits: { memory: 6Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
            # What an unprivileged user needs to make namespaces and mount a /proc in them. Each
            # box has a stricter seccomp filter of its own.
            procMount: Unmasked
            seccompProfile: { type: Unconfined }
            appArmorProfile: { type: Unconfined }
          volumeMounts:
            - { name: scratch, mountPath: /tmp, subPath: tmp }
            - { name: scratch, mountPath: /var/cache/assay, subPath: cache }
      volumes:
        - { name: scratch, emptyDir: { sizeLimit: 4Gi } }
---
# A runner with work is bound by its cores, so their use follows the queue.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: runner
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: runner }
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: 60 }
