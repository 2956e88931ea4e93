# One server and a load test, whose report lands in docker/report. No port is published.
#
#   docker compose -f docker/compose.yaml up --exit-code-from load
#
# docs/docker.md lists the variables.

name: trihit

services:
  server:
    image: ${IMAGE:-trihit}
    pull_policy: build
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        BASE: ${BASE_IMAGE:-debian:bookworm-slim}
    command: [trihitd, --allow-anonymous]
    volumes:
      - meshes:/var/lib/trihit
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 10s

  load:
    image: ${IMAGE:-trihit}
    pull_policy: never
    depends_on:
      server:
        condition: service_healthy
    # The script gives up root for the owner of the report's folder.
    user: "0"
    command: [bash, /load-test.sh]
    environment:
      TRIHIT_SERVER: server:7341
      MESH: ${MESH:-keep.obj}
      PUT_FLAGS: ${PUT_FLAGS:---scale 1}
      LOAD_FLAGS: ${LOAD_FLAGS:---kind move,raycast=2,sweep --points-per-player 4 --points 1000 --verify}
    volumes:
      - ./load-test.sh:/load-test.sh:ro
      - ${MESH_DIR:-../samples}:/meshes:ro
      - ${REPORT_DIR:-./report}:/report
    healthcheck:
      disable: true

volumes:
  meshes:
