# smsfaq on one Elasticsearch node. See docs/elasticsearch.md.
name: smsfaq

services:
  elasticsearch:
    image: elasticsearch:${ELASTICSEARCH_VERSION:-9.6.0}
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      # Requests never leave this machine.
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: ${SMSFAQ_ES_PASSWORD:?set it to a password for Elasticsearch}
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - elasticsearch:/usr/share/elasticsearch/data
    healthcheck:
      test:
        - CMD-SHELL
        - >-
          curl -sf -o /dev/null -u "elastic:$$ELASTIC_PASSWORD"
          "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
      interval: 10s
      timeout: 10s
      start_period: 2m
    restart: unless-stopped

  smsfaq:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      SMSFAQ_INDEX: http://elasticsearch:9200/faq
      SMSFAQ_ES_USER: elastic
      SMSFAQ_ES_PASSWORD: ${SMSFAQ_ES_PASSWORD:-}
      SMSFAQ_ES_REPLICAS: "0"
      SMSFAQ_API_KEY: ${SMSFAQ_API_KEY:?set it to a long random key for the API and the console}
    # Any other variable of docs/serve.md, such as a gateway's secret.
    env_file:
      - path: .env
        required: false
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - ${FAQ_FOLDER:-../examples}:/faq:ro
    depends_on:
      elasticsearch:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - |
          import os, urllib.request as web
          key = {"X-API-Key": os.environ["SMSFAQ_API_KEY"]}  # needed once a gateway is on
          web.urlopen(web.Request("http://127.0.0.1:8000/healthz", headers=key), timeout=5)
      interval: 10s
      timeout: 10s
      start_period: 1m
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped

volumes:
  elasticsearch:
