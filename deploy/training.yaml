apiVersion: batch/v1
kind: CronJob
metadata:
  name: outfitter-training
spec:
  schedule: "17 3 * * *"
  timeZone: Etc/UTC
  # S3 has no lock, so two trainings must not prune one store at once.
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A version that has collapsed would only collapse again.
      backoffLimit: 0
      podFailurePolicy:
        rules:
          - action: Ignore
            onPodConditions: [{type: DisruptionTarget, status: "True"}]
      activeDeadlineSeconds: 72000
      template:
        metadata:
          labels: {app.kubernetes.io/name: outfitter-training}
        spec:
          restartPolicy: Never
          serviceAccountName: outfitter-training
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            fsGroup: 10001
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: training
              image: registry.example/outfitter-trainer:0.1.0
              # The default is every core of the node, whatever the pod asked for.
              command: [outfitter, train, /shop, --threads, "4"]
              envFrom:
                - configMapRef: {name: outfitter}
                - secretRef: {name: outfitter}
              resources:
                requests: {cpu: "4", memory: 8Gi}
                limits: {memory: 16Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: shop, mountPath: /shop, readOnly: true}
                - {name: cache, mountPath: /data/cache}
                - {name: tmp, mountPath: /tmp}
          volumes:
            # Yours: the shop's folder, which your nightly export fills.
            - name: shop
              persistentVolumeClaim: {claimName: outfitter-shop, readOnly: true}
            - name: cache
              persistentVolumeClaim: {claimName: outfitter-training-cache}
            - {name: tmp, emptyDir: {}}
---
# Kept between trainings, so that each photo is encoded once.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: outfitter-training-cache
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 20Gi}
