apiVersion: apps/v1
kind: Deployment
metadata:
  name: server
spec:
  replicas: 2
  selector:
    matchLabels: { app.kubernetes.io/name: server }
  template:
    metadata:
      labels: { app.kubernetes.io/name: server }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      terminationGracePeriodSeconds: 120
      containers:
        - name: server
          image: assay
          args: [serve]
          envFrom:
            - configMapRef: { name: assay }
            - secretRef: { name: assay-providers, optional: true }
          env:
            - name: POSTGRES_PASSWORD
              valueFrom: { secretKeyRef: { name: assay, key: POSTGRES_PASSWORD } }
            - name: REDIS_PASSWORD
              valueFrom: { secretKeyRef: { name: assay, key: REDIS_PASSWORD } }
            - name: ASSAY_DATABASE
              value: postgres://assay:$(POSTGRES_PASSWORD)@postgres/assay
            - name: ASSAY_REDIS
              value: redis://:$(REDIS_PASSWORD)@redis
          ports: [{ name: http, containerPort: 8000 }]
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: { path: /healthz, port: http }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
          lifecycle:
            # Lets the ingress learn that this pod is going.
            preStop: { exec: { command: [sleep, "5"] } }
          resources:
            requests: { cpu: 250m, memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: scratch, mountPath: /tmp, subPath: tmp }
            - { name: scratch, mountPath: /var/lib/assay, subPath: data }
            - { name: scratch, mountPath: /var/cache/assay, subPath: cache }
      volumes:
        - { name: scratch, emptyDir: { sizeLimit: 2Gi } }
---
apiVersion: v1
kind: Service
metadata:
  name: server
spec:
  selector: { app.kubernetes.io/name: server }
  ports: [{ name: http, port: 8000 }]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: server
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: server }
