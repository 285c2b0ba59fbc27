// The documented columns of the commonly read metadata views. Google adds more over time, so they stay open.
import type { TableSchema } from "../resolve/catalog";
import { getOrCreate } from "../text/maps";
import { parseType } from "../types/spelling";
import { STRING } from "../types/type";

const TABLE = "table_catalog table_schema table_name";
const ROUTINE = "specific_catalog specific_schema specific_name";
const CONSTRAINT = "constraint_catalog constraint_schema constraint_name";
const OPTION = "option_name option_type option_value";
const JOB = `project_id project_number:INT64 user_email principal_subject job_id job_type statement_type priority
  parent_job_id state reservation_id edition total_bytes_billed:INT64 total_bytes_processed:INT64 cache_hit:BOOL
  error_result:STRUCT labels:ARRAY<STRUCT> transaction_id`;

/** A column without a type is a STRING. */
const VIEWS: Readonly<Record<string, string>> = {
  SCHEMATA: `catalog_name schema_name schema_owner creation_time:TIMESTAMP last_modified_time:TIMESTAMP location ddl
    default_collation_name`,
  SCHEMATA_OPTIONS: `catalog_name schema_name ${OPTION}`,
  TABLES: `${TABLE} table_type managed_table_type is_insertable_into is_typed is_change_history_enabled
    creation_time:TIMESTAMP base_table_catalog base_table_schema base_table_name snapshot_time_ms:TIMESTAMP ddl
    default_collation_name upsert_stream_apply_watermark:TIMESTAMP`,
  TABLE_OPTIONS: `${TABLE} ${OPTION}`,
  TABLE_SNAPSHOTS: `${TABLE} base_table_catalog base_table_schema base_table_name snapshot_time:TIMESTAMP`,
  TABLE_STORAGE: `project_id project_number:INT64 ${TABLE} creation_time:TIMESTAMP total_rows:INT64
    total_partitions:INT64 total_logical_bytes:INT64 active_logical_bytes:INT64 long_term_logical_bytes:INT64
    current_physical_bytes:INT64 total_physical_bytes:INT64 active_physical_bytes:INT64 long_term_physical_bytes:INT64
    time_travel_physical_bytes:INT64 fail_safe_physical_bytes:INT64 storage_last_modified_time:TIMESTAMP deleted:BOOL
    table_type`,
  COLUMNS: `${TABLE} column_name ordinal_position:INT64 is_nullable data_type is_generated generation_expression
    is_stored is_hidden is_updatable is_system_defined is_partitioning_column clustering_ordinal_position:INT64
    collation_name column_default rounding_mode policy_tags:ARRAY<STRING>`,
  COLUMN_FIELD_PATHS: `${TABLE} column_name field_path data_type description collation_name rounding_mode
    policy_tags:ARRAY<STRING>`,
  PARTITIONS: `${TABLE} partition_id total_rows:INT64 total_logical_bytes:INT64 total_billable_bytes:INT64
    last_modified_time:TIMESTAMP storage_tier`,
  VIEWS: `${TABLE} view_definition check_option use_standard_sql`,
  MATERIALIZED_VIEWS: `${TABLE} last_refresh_time:TIMESTAMP refresh_watermark:TIMESTAMP last_refresh_status:STRUCT`,
  TABLE_CONSTRAINTS: `${CONSTRAINT} ${TABLE} constraint_type is_deferrable initially_deferred enforced`,
  KEY_COLUMN_USAGE: `${CONSTRAINT} ${TABLE} column_name ordinal_position:INT64 position_in_unique_constraint:INT64`,
  CONSTRAINT_COLUMN_USAGE: `${TABLE} column_name ${CONSTRAINT}`,
  ROUTINES: `${ROUTINE} routine_catalog routine_schema routine_name routine_type data_type routine_body
    routine_definition external_language is_deterministic security_type created:TIMESTAMP last_altered:TIMESTAMP ddl
    connection`,
  ROUTINE_OPTIONS: `${ROUTINE} ${OPTION}`,
  PARAMETERS: `${ROUTINE} ordinal_position:INT64 parameter_mode is_result parameter_name data_type parameter_default
    is_aggregate`,
  OBJECT_PRIVILEGES: "object_catalog object_schema object_name object_type privilege_type grantee",
  JOBS: `${JOB} creation_time:TIMESTAMP start_time:TIMESTAMP end_time:TIMESTAMP query total_slot_ms:INT64
    total_modified_partitions:INT64 transferred_bytes:INT64 destination_table:STRUCT referenced_tables:ARRAY<STRUCT>
    job_stages:ARRAY<STRUCT> timeline:ARRAY<STRUCT> dml_statistics:STRUCT session_info:STRUCT query_info:STRUCT`,
  JOBS_TIMELINE: `${JOB} period_start:TIMESTAMP period_slot_ms:INT64 job_creation_time:TIMESTAMP
    job_start_time:TIMESTAMP job_end_time:TIMESTAMP period_shuffle_ram_usage_ratio:FLOAT64
    period_estimated_runnable_units:INT64`,
  SESSIONS: `creation_time:TIMESTAMP expiration_time:TIMESTAMP is_active:BOOL last_modified_time:TIMESTAMP project_id
    project_number:INT64 session_id user_email`,
  RESERVATIONS: `ddl project_id project_number:INT64 reservation_name ignore_idle_slots:BOOL slot_capacity:INT64
    target_job_concurrency:INT64 autoscale:STRUCT edition`,
  ASSIGNMENTS: `ddl project_id project_number:INT64 assignment_id reservation_name job_type assignee_id
    assignee_number:INT64 assignee_type`,
  __TABLES__: `project_id dataset_id table_id creation_time:INT64 last_modified_time:INT64 row_count:INT64
    size_bytes:INT64 type:INT64`,
};

/** A table of a federated database has a slash in its id, and another INFORMATION_SCHEMA. */
const VIEW = /^[^/]*(?:\bINFORMATION_SCHEMA\.(\w+?)(?:_BY_(?:PROJECT|USER|FOLDER|ORGANIZATION))?|\.(__TABLES__))$/i;

const schemas = new Map<string, TableSchema>();

export function metadataSchemaOf(table: string): TableSchema | undefined {
  const [, view, legacy] = VIEW.exec(table) ?? [];
  const columns = VIEWS[(view ?? legacy ?? "").toUpperCase()];
  return columns === undefined ? undefined : getOrCreate(schemas, columns, () => schemaOf(columns));
}

function schemaOf(text: string): TableSchema {
  const columns = text.split(/\s+/).map((column) => {
    const [name = "", type] = column.split(":");
    return { name, type: type ? parseType(type) : STRING };
  });
  return { columns, open: true };
}
