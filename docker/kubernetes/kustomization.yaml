# kubectl apply -k docker/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - deployment.yaml
  - service.yaml
  - disruption-budget.yaml
  - load-test.yaml
images:
  - name: trihit
    # Where you have pushed the image.
    newName: trihit
    newTag: 0.1.0
