-- Assay's roles, schemas and Iceberg catalog. Run it as an administrator in the database "assay", as often as you like.
-- It sets no password: follow it with ALTER ROLE ... PASSWORD for each role.
-- A repetition must lock no reader out, or it would wait for a backup, and every service behind it. So a changed policy needs a new name.

REVOKE ALL ON DATABASE assay FROM PUBLIC;
REVOKE ALL ON SCHEMA public FROM PUBLIC;

-- The tables of Iceberg's JdbcCatalog at its schema version V1, made here because no service may own them.
CREATE SCHEMA IF NOT EXISTS catalog;

CREATE TABLE IF NOT EXISTS catalog.iceberg_tables (
    catalog_name               varchar(255) NOT NULL,
    table_namespace            varchar(255) NOT NULL,
    table_name                 varchar(255) NOT NULL,
    metadata_location          varchar(1000),
    previous_metadata_location varchar(1000),
    iceberg_type               varchar(5),
    PRIMARY KEY (catalog_name, table_namespace, table_name)
);

CREATE TABLE IF NOT EXISTS catalog.iceberg_namespace_properties (
    catalog_name   varchar(255) NOT NULL,
    namespace      varchar(255) NOT NULL,
    property_key   varchar(255),
    property_value varchar(1000),
    PRIMARY KEY (catalog_name, namespace, property_key)
);

-- Each time that a table took another name, in the transaction that moved its pointer. `revision` is the registry's.
CREATE TABLE IF NOT EXISTS catalog.renames (
    number       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    catalog_name text   NOT NULL,
    revision     bigint NOT NULL,
    layer        text   NOT NULL,
    old_name     text   NOT NULL,
    new_name     text   NOT NULL,
    UNIQUE (catalog_name, revision, layer, old_name)
);

DO $$
DECLARE
    service record;
    guarded record;
BEGIN
    FOR service IN
        SELECT * FROM (VALUES
            ('assay_query',     '{bronze,silver,quarantine,gold,platinum}'::text[], '{}'::text[]),
            ('assay_contract',  '{}',       '{}'),
            ('assay_ingest',    '{}',       '{bronze}'),
            ('assay_silver',    '{bronze}', '{silver,quarantine}'),
            ('assay_gold',      '{silver}', '{gold,platinum}'),
            ('assay_workflows', '{}',       '{}')
        ) AS services (name, only_reads, writes)
    LOOP
        IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = service.name) THEN
            EXECUTE format('CREATE ROLE %I LOGIN', service.name);
            -- An administrator who is no superuser can give a schema only to a role that it belongs to.
            IF current_setting('is_superuser') = 'off' THEN
                EXECUTE format('GRANT %I TO CURRENT_USER', service.name);
            END IF;
        END IF;
        EXECUTE format('GRANT CONNECT, TEMPORARY ON DATABASE assay TO %I', service.name);
        EXECUTE format('CREATE SCHEMA IF NOT EXISTS %1$I AUTHORIZATION %1$I', service.name);
        EXECUTE format('ALTER ROLE %1$I IN DATABASE assay SET search_path = %1$I, catalog', service.name);

        CONTINUE WHEN cardinality(service.only_reads || service.writes) = 0;
        EXECUTE format('GRANT USAGE ON SCHEMA catalog TO %I', service.name);

        FOR guarded IN
            SELECT * FROM (VALUES
                ('iceberg_tables', 'table_namespace'),
                ('renames', 'layer'),
                ('iceberg_namespace_properties', 'namespace')
            ) AS tables (name, layer_column)
        LOOP
            EXECUTE format('GRANT SELECT ON catalog.%I TO %I', guarded.name, service.name);
            IF NOT EXISTS (SELECT FROM pg_policies WHERE (schemaname, tablename, policyname) = ('catalog', guarded.name, service.name || '_reads')) THEN
                EXECUTE format('CREATE POLICY %I ON catalog.%I FOR SELECT TO %I USING (%I = ANY (%L::text[]))',
                    service.name || '_reads', guarded.name, service.name, guarded.layer_column, service.only_reads);
            END IF;

            CONTINUE WHEN cardinality(service.writes) = 0;
            EXECUTE format('GRANT INSERT, UPDATE, DELETE ON catalog.%I TO %I', guarded.name, service.name);
            IF NOT EXISTS (SELECT FROM pg_policies WHERE (schemaname, tablename, policyname) = ('catalog', guarded.name, service.name || '_writes')) THEN
                EXECUTE format('CREATE POLICY %I ON catalog.%I FOR ALL TO %I USING (%I = ANY (%L::text[]))',
                    service.name || '_writes', guarded.name, service.name, guarded.layer_column, service.writes);
            END IF;
        END LOOP;
    END LOOP;
END
$$;

-- Each time that several pointers moved in one transaction, which also wrote the row.
CREATE TABLE IF NOT EXISTS catalog.releases (
    number       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    published_at timestamptz NOT NULL,
    run_id       text        NOT NULL,
    tables       text[]      NOT NULL
);
CREATE INDEX IF NOT EXISTS releases_by_time ON catalog.releases (published_at);
GRANT SELECT ON catalog.releases TO assay_query, assay_ingest, assay_silver, assay_gold;
GRANT INSERT ON catalog.releases TO assay_ingest, assay_silver, assay_gold;

-- The serving copies, which gold-service writes, and the role that BI tools read them with.
DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'assay_analyst') THEN
        -- The limit leaves connections for the services.
        CREATE ROLE assay_analyst LOGIN CONNECTION LIMIT 50;
        IF current_setting('is_superuser') = 'off' THEN
            GRANT assay_analyst TO CURRENT_USER;
        END IF;
    END IF;
END
$$;

CREATE SCHEMA IF NOT EXISTS gold AUTHORIZATION assay_gold;
CREATE SCHEMA IF NOT EXISTS platinum AUTHORIZATION assay_gold;
CREATE SCHEMA IF NOT EXISTS analyst AUTHORIZATION assay_analyst;

GRANT CONNECT, TEMPORARY ON DATABASE assay TO assay_analyst;
GRANT USAGE ON SCHEMA gold, platinum TO assay_analyst;
ALTER DEFAULT PRIVILEGES FOR ROLE assay_gold IN SCHEMA gold, platinum GRANT SELECT ON TABLES TO assay_analyst;
ALTER ROLE assay_analyst IN DATABASE assay SET search_path = analyst, gold, platinum;

-- Who may call the services. Each checks a token for itself, so all may read the hashes.
CREATE SCHEMA IF NOT EXISTS access;

CREATE TABLE IF NOT EXISTS access.tokens (
    id         text PRIMARY KEY,
    name       text        NOT NULL,
    sha256     text        NOT NULL UNIQUE,
    role       text        NOT NULL CHECK (role <> 'SERVICE'),
    layers     text[]      NOT NULL DEFAULT '{}',
    datasets   text[]      NOT NULL DEFAULT '{}',
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz,
    revoked_at timestamptz
);
CREATE UNIQUE INDEX IF NOT EXISTS live_token_names ON access.tokens (name) WHERE revoked_at IS NULL;

CREATE TABLE IF NOT EXISTS access.service_tokens (
    service text PRIMARY KEY,
    sha256  text NOT NULL UNIQUE
);

CREATE TABLE IF NOT EXISTS access.audit (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at      timestamptz NOT NULL DEFAULT now(),
    service text        NOT NULL DEFAULT current_user,
    who     text        NOT NULL,
    role    text        NOT NULL,
    request text        NOT NULL,
    status  integer,
    detail  text
);

DO $$
DECLARE
    guarded regclass;
BEGIN
    FOR guarded IN
        SELECT oid FROM pg_class
        WHERE NOT relrowsecurity AND oid = ANY ('{catalog.renames, catalog.iceberg_tables, catalog.iceberg_namespace_properties,
                                                  access.service_tokens, access.audit}'::regclass[])
    LOOP
        EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', guarded);
    END LOOP;
END
$$;

DO $$
DECLARE
    services constant text := 'assay_query, assay_contract, assay_ingest, assay_silver, assay_gold, assay_workflows';
BEGIN
    EXECUTE 'GRANT USAGE ON SCHEMA access TO ' || services;
    EXECUTE 'GRANT SELECT ON access.tokens, access.service_tokens, access.audit TO ' || services;
    EXECUTE 'GRANT INSERT, UPDATE ON access.service_tokens TO ' || services;
    EXECUTE 'GRANT INSERT (who, role, request), UPDATE (status, detail) ON access.audit TO ' || services;
    GRANT INSERT, UPDATE ON access.tokens TO assay_contract;

    IF NOT EXISTS (SELECT FROM pg_policies WHERE schemaname = 'access') THEN
        CREATE POLICY everyones ON access.service_tokens FOR SELECT USING (true);
        CREATE POLICY its_own ON access.service_tokens USING (service = current_user);
        CREATE POLICY reading ON access.audit FOR SELECT USING (current_user IN (service, 'assay_contract'));
        CREATE POLICY adding ON access.audit FOR INSERT WITH CHECK (true);
        CREATE POLICY completing ON access.audit FOR UPDATE USING (service = current_user AND status IS NULL) WITH CHECK (true);
    END IF;
END
$$;

-- contract-service applies the audit log's retention, and whatever it is set to, or made to do, recent entries stay.
CREATE INDEX IF NOT EXISTS audit_by_time ON access.audit (at);
GRANT DELETE ON access.audit TO assay_contract;
DO $$
BEGIN
    IF NOT EXISTS (SELECT FROM pg_policies WHERE schemaname = 'access' AND policyname = 'expiring') THEN
        CREATE POLICY expiring ON access.audit FOR DELETE TO assay_contract USING (at < now() - interval '90 days');
    END IF;
END
$$;
