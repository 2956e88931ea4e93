# Created suspended. To run it and read its report:
#
#   kubectl patch job trihit-load -p '{"spec": {"suspend": false}}'
#   kubectl logs -f job/trihit-load
apiVersion: batch/v1
kind: Job
metadata:
  name: trihit-load
spec:
  suspend: true
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: load
          image: trihit
          args:
            - trihit-load
            - --server=trihit:7341
            - --kind=move,raycast=2,sweep
            - --points-per-player=4
            - --points=1000
            - --threads=1
            - --verify
          resources:
            requests: {cpu: "2", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
