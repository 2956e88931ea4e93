# Adds Prometheus to the replicas, on the host's loopback:
#
#   docker compose -f docker/compose.replicas.yaml -f docker/compose.prometheus.yaml up

services:
  prometheus:
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v2.53.0}
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
    ports: ["${PUBLISH_ON:-127.0.0.1}:${PROMETHEUS_PORT-9090}:9090"]
