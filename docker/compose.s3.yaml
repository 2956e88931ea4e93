# Two read-only replicas that follow an S3 bucket, on the host's loopback.
#
#   BUCKET=my-bucket/levels S3_ACCESS_KEY_ID=... S3_SECRET_ACCESS_KEY=... \
#     docker compose -f docker/compose.s3.yaml up
#
# docs/docker.md lists the variables.

name: trihit-s3

x-replica: &replica
  image: ${IMAGE:-trihit}
  pull_policy: never
  command: [trihitd, --data-dir=/data/meshes, --read-only, --follow=1s, --allow-anonymous, "--metrics-listen=[::]:9341"]
  volumes:
    - synced:/data:ro
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 10s

services:
  sync:
    image: ${RCLONE_IMAGE:-rclone/rclone:1.71}
    entrypoint: [sh, /sync-meshes.sh]
    environment:
      SOURCE: ":s3:${BUCKET:?name the bucket and its folder}"
      DATA: /data
      RCLONE_CONFIG: /dev/null
      RCLONE_S3_PROVIDER: ${S3_PROVIDER:-AWS}
      RCLONE_S3_ENDPOINT: ${S3_ENDPOINT:-}
      RCLONE_S3_REGION: ${S3_REGION:-us-east-1}
      RCLONE_S3_ACCESS_KEY_ID: ${S3_ACCESS_KEY_ID:-}
      RCLONE_S3_SECRET_ACCESS_KEY: ${S3_SECRET_ACCESS_KEY:-}
    volumes:
      - ./kubernetes-s3/sync-meshes.sh:/sync-meshes.sh:ro
      - synced:/data
    read_only: true
    cap_drop: [ALL]

  replica-1:
    <<: *replica
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        BASE: ${BASE_IMAGE:-debian:bookworm-slim}
    ports: ["${PUBLISH_ON:-127.0.0.1}:${PORT_1-7341}:7341"]
  replica-2:
    <<: *replica
    ports: ["${PUBLISH_ON:-127.0.0.1}:${PORT_2-7342}:7341"]

volumes:
  synced:
