# Three read-only replicas of one mesh, on the host's loopback, and a load test across them.
#
#   docker compose -f docker/compose.replicas.yaml up
#
# Add -f docker/compose.prometheus.yaml for metrics. docs/docker.md lists the variables.

name: trihit-replicas

x-replica: &replica
  image: ${IMAGE:-trihit}
  pull_policy: never
  environment:
    MESH: ${MESH:-keep.obj}
    PUT_FLAGS: ${PUT_FLAGS:---scale 1}
  # Replicas share nothing. Baking the same file gives each of them the same version.
  command:
    - sh
    - -c
    - >-
      trihit bake "/meshes/$$MESH" --name level -o /var/lib/trihit $$PUT_FLAGS &&
      exec trihitd --read-only --allow-anonymous --metrics-listen "[::]:9341"
  volumes:
    - ${MESH_DIR:-../samples}:/meshes:ro
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 10s

services:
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
  replica-3:
    <<: *replica
    ports: ["${PUBLISH_ON:-127.0.0.1}:${PORT_3-7343}:7341"]

  load:
    image: ${IMAGE:-trihit}
    pull_policy: never
    depends_on:
      replica-1: {condition: service_healthy}
      replica-2: {condition: service_healthy}
      replica-3: {condition: service_healthy}
    # The script gives up root for the owner of the report's folder.
    user: "0"
    command: [bash, /load-test.sh]
    environment:
      TRIHIT_SERVER: replica-1,replica-2,replica-3
      LOAD_FLAGS: ${LOAD_FLAGS:---kind move,raycast=2,sweep --points-per-player 4 --points 1000 --verify}
    volumes:
      - ./load-test.sh:/load-test.sh:ro
      - ${REPORT_DIR:-./report}:/report
    healthcheck:
      disable: true
