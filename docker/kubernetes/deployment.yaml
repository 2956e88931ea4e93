apiVersion: apps/v1
kind: Deployment
metadata:
  name: trihit
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: trihit}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  # Lets clients look the name up again and find a new pod before the next old one goes.
  minReadySeconds: 40
  template:
    metadata:
      labels: {app.kubernetes.io/name: trihit}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "9341"
    spec:
      automountServiceAccountToken: false
      # Service links would add variables named TRIHIT_*, which is where trihitd reads its flags.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 10
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: trihit}
      volumes:
        - name: baked
          emptyDir: {}
      initContainers:
        # For your own levels, see ../kubernetes-s3, or bake them from an image that holds them.
        - name: bake
          image: trihit
          args: [trihit, bake, /usr/share/trihit/keep.obj, -o, /var/lib/trihit]
          volumeMounts:
            - {name: baked, mountPath: /var/lib/trihit}
          # Whole cores with equal requests and limits: CPU throttling shows up as missed ticks.
          resources: &resources
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "1", memory: 1Gi}
          securityContext: &restricted
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      containers:
        - name: trihitd
          image: trihit
          # Any pod that can reach this one may query. To require a token, mount a Secret and
          # replace --allow-anonymous with --query-token-file.
          args: [trihitd, --read-only, --allow-anonymous, --metrics-listen, "[::]:9341"]
          ports:
            - {name: grpc, containerPort: 7341}
            - {name: metrics, containerPort: 9341}
          volumeMounts:
            - {name: baked, mountPath: /var/lib/trihit, readOnly: true}
          resources: *resources
          securityContext: *restricted
          # gRPC probes cannot use TLS. With it, probe by running `trihit health` instead.
          startupProbe:
            grpc: {port: 7341}
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            grpc: {port: 7341}
            periodSeconds: 2
          livenessProbe:
            grpc: {port: 7341}
            periodSeconds: 10
            timeoutSeconds: 3
