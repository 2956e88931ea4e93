# The replicas of ../kubernetes, following an S3 bucket in place of the sample.
#
#   kubectl create secret generic trihit-s3 --from-literal RCLONE_S3_ACCESS_KEY_ID=... \
#     --from-literal RCLONE_S3_SECRET_ACCESS_KEY=...
#   kubectl apply -k docker/kubernetes-s3
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../kubernetes
patches:
  - path: follow.yaml
configMapGenerator:
  - name: trihit-sync-script
    files: [sync-meshes.sh]
  - name: trihit-sync
    # For another provider, set RCLONE_S3_PROVIDER=Other and RCLONE_S3_ENDPOINT.
    literals:
      - SOURCE=:s3:my-bucket/levels
      - RCLONE_S3_PROVIDER=AWS
      - RCLONE_S3_REGION=us-east-1
