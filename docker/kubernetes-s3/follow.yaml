apiVersion: apps/v1
kind: Deployment
metadata:
  name: trihit
spec:
  template:
    spec:
      volumes:
        - name: script
          configMap: {name: trihit-sync-script}
      initContainers:
        - name: bake
          $patch: delete
      containers:
        - name: trihitd
          env:
            - {name: TRIHIT_DATA_DIR, value: /var/lib/trihit/meshes}
            - {name: TRIHIT_FOLLOW, value: 1s}
        - name: sync
          image: rclone/rclone:1.71
          command: [sh, /script/sync-meshes.sh]
          env:
            - {name: DATA, value: /data}
            - {name: RCLONE_CONFIG, value: /dev/null}
          envFrom:
            - configMapRef: {name: trihit-sync}
            - secretRef: {name: trihit-s3}
          volumeMounts:
            - {name: baked, mountPath: /data}
            - {name: script, mountPath: /script, readOnly: true}
          # With equal requests and limits here too, the pod keeps its guaranteed core.
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {cpu: 250m, memory: 256Mi}
          securityContext:
            runAsUser: 10001
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
