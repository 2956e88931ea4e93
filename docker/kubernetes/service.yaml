# Headless, so that the name "trihit" resolves to every ready pod and a client holds a stream to each.
apiVersion: v1
kind: Service
metadata:
  name: trihit
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: trihit}
  ports:
    - {name: grpc, port: 7341, appProtocol: grpc}
    - {name: metrics, port: 9341}
