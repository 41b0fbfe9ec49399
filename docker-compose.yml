# Assay in containers; docs/operations/deployment.md has the steps. Secrets come from the environment, or from .env (deploy/new-env).
name: assay

x-confined: &confined
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: {max-size: 10m, max-file: "5"}

x-image: &image
  <<: *confined
  image: assay:0.2.0
  pull_policy: never
  user: "185:185"

x-service: &service
  <<: *image
  restart: unless-stopped
  stop_grace_period: 30s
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

# Settings are in files, since a name under `environment` would override settings.env, even with no value.
x-settings: &settings {path: settings.env, required: false}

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
    env_file: [deploy/compose/common.env, deploy/compose/query-service.env, *settings]
    ports: ["127.0.0.1:${ASSAY_PORT:-7400}:8080"]
    volumes: ["lake:/var/lib/assay/lake:ro"]

  contract-service:
    <<: *service
    command: [/opt/assay/deploy/service, contract-service]
    env_file: [deploy/compose/common.env, deploy/compose/contract-service.env, *settings]

  ingest-service:
    <<: *service
    command: [/opt/assay/deploy/service, ingest-service]
    env_file: [deploy/compose/common.env, deploy/compose/ingest-service.env, *settings]
    secrets: [master-key]
    volumes: *lake

  silver-service:
    <<: *service
    command: [/opt/assay/deploy/service, silver-service]
    env_file: [deploy/compose/common.env, deploy/compose/silver-service.env, *settings]
    volumes: *lake

  gold-service:
    <<: *service
    command: [/opt/assay/deploy/service, gold-service]
    env_file: [deploy/compose/common.env, deploy/compose/gold-service.env, *settings]
    volumes: *lake

  workflows:
    <<: *service
    command: [/opt/assay/deploy/service, workflows]
    env_file: [deploy/compose/common.env, deploy/compose/workflows.env, *settings]

  s3:
    <<: *confined
    profiles: [s3]
    image: &seaweed chrislusf/seaweedfs:4.18
    user: "1000:1000"
    restart: unless-stopped
    # SeaweedFS syncs neither objects nor its index of them, so the file system is told to.
    entrypoint:
      - sh
      - -c
      - >-
        chattr -R +S /data || echo "Writes are not synced, so a power cut can lose published rows. Put the volume on ext4 or XFS." >&2;
        exec weed "$$@"
      - weed
    # S3's gRPC port listens where S3 does, and takes new identities. So it asks for a certificate that nobody can have.
    environment: {WEED_GRPC_CA: /dev/null, WEED_GRPC_S3_CERT: /dev/null, WEED_GRPC_S3_KEY: /dev/null}
    # Only S3 asks who is calling, so the rest stays on the container's own loopback.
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
