apiVersion: apps/v1
kind: Deployment
metadata:
  name: outfitter
spec:
  # No `replicas`: the autoscaler owns that number.
  selector:
    matchLabels: {app.kubernetes.io/name: outfitter}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: outfitter}
    spec:
      serviceAccountName: outfitter
      # Kubernetes would otherwise add OUTFITTER_* variables of its own, named after the Service.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: outfitter}
      containers:
        - name: service
          image: registry.example/outfitter:0.1.0
          command: [outfitter, serve, --host, 0.0.0.0, --workers, "2"]
          envFrom:
            - configMapRef: {name: outfitter}
            - secretRef: {name: outfitter}
          ports:
            - {name: http, containerPort: 8000}
          # A core for each worker.
          resources:
            requests: {cpu: "2", memory: 2Gi, ephemeral-storage: 4Gi}
            limits: {memory: 4Gi}
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 5
            failureThreshold: 120
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            # A probe reaches one worker, and the other may still be loading.
            successThreshold: 3
          lifecycle:
            # Requests keep coming until the pod has left every load balancer.
            preStop:
              exec: {command: [sleep, "10"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: cache, mountPath: /data/cache}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: outfitter
spec:
  selector: {app.kubernetes.io/name: outfitter}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: outfitter
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: outfitter}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: outfitter
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: outfitter}
