# Assay in containers; docs/deployment.md has the steps. Secrets come from the environment, or from .env (deploy/new-env).
name: assay

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-image: &image
  <<: *confined
  image: assay:0.2.0
  pull_policy: never
  user: "185:185"

x-service: &service
  <<: *image
  restart: unless-stopped
  stop_grace_period: 30s
  env_file:
    - {path: settings.env, required: false}
  depends_on:
    provision: {condition: service_completed_successfully}
    temporal: {condition: service_healthy}
    jaeger: {condition: service_healthy}
    s3-buckets: {condition: service_completed_successfully, required: false}
    spark: {condition: service_healthy, required: false}
  healthcheck:
    test: [CMD, /opt/assay/deploy/ready]
    interval: 5s
    start_period: 3m

x-settings: &settings
  ASSAY_HTTP_HOST: 0.0.0.0
  ASSAY_HTTP_PORT: "8080"
  ASSAY_DB_URL: jdbc:postgresql://postgres:5432/assay
  ASSAY_LAKE_ROOT: /var/lib/assay/lake
  ASSAY_TEMPORAL_ADDRESS: temporal:7233
  ASSAY_TRACING_OTLP_URL: http://jaeger:4318/v1/traces
  ASSAY_URLS_QUERY: http://query-service:8080
  ASSAY_URLS_CONTRACT: http://contract-service:8080
  ASSAY_URLS_INGEST: http://ingest-service:8080
  ASSAY_URLS_SILVER: http://silver-service:8080
  ASSAY_URLS_GOLD: http://gold-service:8080
  ASSAY_URLS_WORKFLOWS: http://workflows:8080
  # For links that people follow.
  ASSAY_PUBLIC_URL: ${ASSAY_PUBLIC_URL:-http://127.0.0.1:${ASSAY_PORT:-7400}}
  ASSAY_TEMPORAL_UI_URL: http://127.0.0.1:${TEMPORAL_UI_PORT:-7408}
  ASSAY_JAEGER_URL: http://127.0.0.1:${JAEGER_UI_PORT:-7411}
  # A name with no value is passed on only if it is set, as the profiles do.
  ASSAY_S3_ENDPOINT:
  ASSAY_SPARK_URL:
  ASSAY_SPARK_JARS: /opt/assay/modules/spark

services:
  postgres:
    <<: *confined
    image: postgres:18.6
    user: postgres
    restart: unless-stopped
    command: [postgres, -c, max_connections=200, -c, max_locks_per_transaction=256, -c, timezone=UTC]
    shm_size: 256m
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/new-env first}
      POSTGRES_INITDB_ARGS: --auth-host=scram-sha-256 --locale-provider=builtin --builtin-locale=C.UTF-8
    ports: ["127.0.0.1:${POSTGRES_PORT:-7406}:5432"]
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, which the server that only initialises the data does not open.
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 5s
      start_period: 1m

  temporal:
    <<: *confined
    image: temporalio/temporal:1.7.0
    user: temporal
    restart: unless-stopped
    command:
      - server
      - start-dev
      - --ip=0.0.0.0
      - --ui-port=8233
      - --db-filename=/home/temporal/temporal.db
      - --dynamic-config-value=frontend.enableServerVersionCheck=false
      - --dynamic-config-value=history.transferProcessorMaxPollRPS=1000
    environment:
      TEMPORAL_VERSION_CHECK_DISABLED: "true"
    ports: ["127.0.0.1:${TEMPORAL_PORT:-7407}:7233", "127.0.0.1:${TEMPORAL_UI_PORT:-7408}:8233"]
    volumes: ["temporal:/home/temporal"]
    healthcheck:
      test: [CMD, temporal, operator, namespace, describe, --namespace=default, "--address=127.0.0.1:7233"]
      interval: 5s
      start_period: 1m

  jaeger:
    <<: *confined
    image: jaegertracing/jaeger:2.19.0
    user: "10001"
    restart: unless-stopped
    ports: ["127.0.0.1:${JAEGER_UI_PORT:-7411}:16686"]
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:16686/"]
      interval: 5s
      start_period: 1m

  # Creates the database, roles and schemas that are missing, and ends. It also builds the image for the services.
  provision:
    <<: *image
    build: {context: ., dockerfile: deploy/Dockerfile}
    pull_policy: build
    command: [/opt/assay/assay, provision]
    environment:
      ASSAY_POSTGRES_URL: jdbc:postgresql://postgres:5432/postgres?user=postgres&password=${POSTGRES_PASSWORD:?}
      ASSAY_QUERY_DB_PASSWORD: ${ASSAY_QUERY_DB_PASSWORD:?}
      ASSAY_CONTRACT_DB_PASSWORD: ${ASSAY_CONTRACT_DB_PASSWORD:?}
      ASSAY_INGEST_DB_PASSWORD: ${ASSAY_INGEST_DB_PASSWORD:?}
      ASSAY_SILVER_DB_PASSWORD: ${ASSAY_SILVER_DB_PASSWORD:?}
      ASSAY_GOLD_DB_PASSWORD: ${ASSAY_GOLD_DB_PASSWORD:?}
      ASSAY_WORKFLOWS_DB_PASSWORD: ${ASSAY_WORKFLOWS_DB_PASSWORD:?}
      ASSAY_ANALYST_DB_PASSWORD: ${ASSAY_ANALYST_DB_PASSWORD:?}
    # A new volume takes its owner from the first image that mounts it.
    volumes: &lake ["lake:/var/lib/assay/lake"]
    depends_on:
      postgres: {condition: service_healthy}

  # The front door: every route, the console and the Iceberg catalog.
  query-service:
    <<: *service
    command: [/opt/assay/deploy/service, query-service]
    environment:
      <<: *settings
      ASSAY_DB_PASSWORD: ${ASSAY_QUERY_DB_PASSWORD:?}
      ASSAY_S3_ACCESS_KEY: ${ASSAY_S3_QUERY_SERVICE_ACCESS_KEY:-}
      ASSAY_S3_SECRET_KEY: ${ASSAY_S3_QUERY_SERVICE_SECRET_KEY:-}
    ports: ["127.0.0.1:${ASSAY_PORT:-7400}:8080"]
    volumes: ["lake:/var/lib/assay/lake:ro"]

  contract-service:
    <<: *service
    command: [/opt/assay/deploy/service, contract-service]
    environment:
      <<: *settings
      ASSAY_DB_PASSWORD: ${ASSAY_CONTRACT_DB_PASSWORD:?}
      ASSAY_TOKEN: ${ASSAY_TOKEN:?}
      ASSAY_NOTIFY_SECRET: ${ASSAY_NOTIFY_SECRET:?}

  ingest-service:
    <<: *service
    command: [/opt/assay/deploy/service, ingest-service]
    environment:
      <<: *settings
      ASSAY_DB_PASSWORD: ${ASSAY_INGEST_DB_PASSWORD:?}
      ASSAY_MASTER_KEY_FILE: /run/secrets/master-key
      ASSAY_S3_ACCESS_KEY: ${ASSAY_S3_INGEST_SERVICE_ACCESS_KEY:-}
      ASSAY_S3_SECRET_KEY: ${ASSAY_S3_INGEST_SERVICE_SECRET_KEY:-}
    secrets: [master-key]
    volumes: *lake

  silver-service:
    <<: *service
    command: [/opt/assay/deploy/service, silver-service]
    environment:
      <<: *settings
      ASSAY_DB_PASSWORD: ${ASSAY_SILVER_DB_PASSWORD:?}
      ASSAY_S3_ACCESS_KEY: ${ASSAY_S3_SILVER_SERVICE_ACCESS_KEY:-}
      ASSAY_S3_SECRET_KEY: ${ASSAY_S3_SILVER_SERVICE_SECRET_KEY:-}
    volumes: *lake

  gold-service:
    <<: *service
    command: [/opt/assay/deploy/service, gold-service]
    environment:
      <<: *settings
      ASSAY_DB_PASSWORD: ${ASSAY_GOLD_DB_PASSWORD:?}
      ASSAY_S3_ACCESS_KEY: ${ASSAY_S3_GOLD_SERVICE_ACCESS_KEY:-}
      ASSAY_S3_SECRET_KEY: ${ASSAY_S3_GOLD_SERVICE_SECRET_KEY:-}
    volumes: *lake

  workflows:
    <<: *service
    command: [/opt/assay/deploy/service, workflows]
    environment:
      <<: *settings
      ASSAY_DB_PASSWORD: ${ASSAY_WORKFLOWS_DB_PASSWORD:?}

  s3:
    <<: *confined
    profiles: [s3]
    image: &seaweed chrislusf/seaweedfs:4.18
    user: "1000:1000"
    restart: unless-stopped
    entrypoint: [weed]
    # Only the S3 port asks who is calling, so the others stay on the container's own loopback.
    command:
      - -logtostderr
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.telemetry=false
      - -master.peers=none
      - -master.volumeSizeLimitMB=1000
      - -volume.max=1000
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port.iceberg=0
      - -s3.config=/s3-identities
    configs: [s3-identities]
    ports: ["127.0.0.1:${S3_PORT:-7419}:8333"]
    volumes: ["s3:/data"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 5s
      start_period: 1m

  s3-buckets:
    <<: *confined
    profiles: [s3]
    image: *seaweed
    user: "1000:1000"
    network_mode: service:s3
    entrypoint: [sh, -c]
    command:
      - >-
        for zone in landing bronze silver quarantine gold platinum; do
        wget -q -O /dev/null "http://127.0.0.1:8888/buckets/assay-dev-us-east-1-$$zone/" ||
        echo "s3.bucket.create -name assay-dev-us-east-1-$$zone" | weed shell -master=127.0.0.1:9333 || exit 1; done
    depends_on:
      s3: {condition: service_healthy}

  spark:
    <<: *confined
    profiles: [spark]
    image: apache/spark:4.1.2
    user: "185:185"
    restart: unless-stopped
    command:
      - /opt/spark/bin/spark-submit
      - --class=org.apache.spark.sql.connect.service.SparkConnectServer
      - --master=local[*]
      - --driver-memory=${SPARK_MEMORY:-4g}
      - --conf=spark.ui.enabled=false
      - spark-internal
    volumes: *lake
    depends_on:
      provision: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/15002"]
      interval: 5s
      start_period: 3m

secrets:
  master-key: {environment: ASSAY_MASTER_KEY}

configs:
  s3-identities:
    content: |
      {"identities": [
        {"name": "ingest-service", "credentials": [
          {"accessKey": "${ASSAY_S3_INGEST_SERVICE_ACCESS_KEY:-}", "secretKey": "${ASSAY_S3_INGEST_SERVICE_SECRET_KEY:-}"}], "actions": [
          "Read:assay-dev-us-east-1-landing", "List:assay-dev-us-east-1-landing", "Write:assay-dev-us-east-1-landing",
          "Read:assay-dev-us-east-1-bronze", "List:assay-dev-us-east-1-bronze", "Write:assay-dev-us-east-1-bronze"]},
        {"name": "silver-service", "credentials": [
          {"accessKey": "${ASSAY_S3_SILVER_SERVICE_ACCESS_KEY:-}", "secretKey": "${ASSAY_S3_SILVER_SERVICE_SECRET_KEY:-}"}], "actions": [
          "Read:assay-dev-us-east-1-bronze", "List:assay-dev-us-east-1-bronze",
          "Read:assay-dev-us-east-1-silver", "List:assay-dev-us-east-1-silver", "Write:assay-dev-us-east-1-silver",
          "Read:assay-dev-us-east-1-quarantine", "List:assay-dev-us-east-1-quarantine", "Write:assay-dev-us-east-1-quarantine"]},
        {"name": "gold-service", "credentials": [
          {"accessKey": "${ASSAY_S3_GOLD_SERVICE_ACCESS_KEY:-}", "secretKey": "${ASSAY_S3_GOLD_SERVICE_SECRET_KEY:-}"}], "actions": [
          "Read:assay-dev-us-east-1-silver", "List:assay-dev-us-east-1-silver",
          "Read:assay-dev-us-east-1-gold", "List:assay-dev-us-east-1-gold", "Write:assay-dev-us-east-1-gold",
          "Read:assay-dev-us-east-1-platinum", "List:assay-dev-us-east-1-platinum", "Write:assay-dev-us-east-1-platinum"]},
        {"name": "query-service", "credentials": [
          {"accessKey": "${ASSAY_S3_QUERY_SERVICE_ACCESS_KEY:-}", "secretKey": "${ASSAY_S3_QUERY_SERVICE_SECRET_KEY:-}"}], "actions": [
          "Read:assay-dev-us-east-1-bronze", "List:assay-dev-us-east-1-bronze",
          "Read:assay-dev-us-east-1-silver", "List:assay-dev-us-east-1-silver",
          "Read:assay-dev-us-east-1-quarantine", "List:assay-dev-us-east-1-quarantine",
          "Read:assay-dev-us-east-1-gold", "List:assay-dev-us-east-1-gold",
          "Read:assay-dev-us-east-1-platinum", "List:assay-dev-us-east-1-platinum"]}
      ]}

volumes:
  postgres:
  temporal:
  lake:
  s3:
