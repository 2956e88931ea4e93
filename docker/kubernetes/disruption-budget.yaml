apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: trihit
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: trihit}
