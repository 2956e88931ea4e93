# A template that never runs by itself. It is a CronJob because a Job's image cannot be changed.
#
#   kubectl create job load-1 --from cronjob/trihit-load
#   kubectl logs -f job/load-1
apiVersion: batch/v1
kind: CronJob
metadata:
  name: trihit-load
spec:
  suspend: true
  schedule: "@yearly"
  jobTemplate:
    spec:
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
