// The documented columns of Google Analytics 4's BigQuery export. Google adds more over time, so the tables stay open.
import type { SchemaColumn, TableSchema } from "../resolve/catalog";
import { arrayOf, BOOL, FLOAT64, INT64, STRING, structOf, type Type } from "../types/type";

const ofType =
  (type: Type) =>
  (names: string): SchemaColumn[] =>
    names.split(/\s+/).map((name) => ({ name, type }));
const strings = ofType(STRING);
const integers = ofType(INT64);
const floats = ofType(FLOAT64);
const booleans = ofType(BOOL);

const open = (...columns: SchemaColumn[][]): TableSchema => ({ columns: columns.flat(), open: true });
const record = (name: string, ...fields: SchemaColumn[][]): SchemaColumn[] => [
  { name, type: structOf(open(...fields)) },
];
const records = (name: string, ...fields: SchemaColumn[][]): SchemaColumn[] => [
  { name, type: arrayOf(structOf(open(...fields))) },
];

const parameters = (name: string, ...more: SchemaColumn[][]): SchemaColumn[] =>
  records(
    name,
    strings("key"),
    record("value", strings("string_value"), integers("int_value"), floats("float_value double_value"), ...more),
  );

const EVENTS = open(
  strings("event_date"),
  integers("event_timestamp"),
  strings("event_name"),
  parameters("event_params"),
  integers("event_previous_timestamp"),
  floats("event_value_in_usd"),
  integers("event_bundle_sequence_id event_server_timestamp_offset"),
  strings("user_id user_pseudo_id"),
  record("privacy_info", strings("analytics_storage ads_storage uses_transient_token")),
  parameters("user_properties", integers("set_timestamp_micros")),
  integers("user_first_touch_timestamp"),
  record("user_ltv", floats("revenue"), strings("currency")),
  record(
    "device",
    strings(`category mobile_brand_name mobile_model_name mobile_marketing_name mobile_os_hardware_model
      operating_system operating_system_version vendor_id advertising_id language is_limited_ad_tracking`),
    integers("time_zone_offset_seconds"),
    record("web_info", strings("browser browser_version hostname")),
  ),
  record("geo", strings("city country continent region sub_continent metro")),
  record("app_info", strings("id version install_store firebase_app_id install_source")),
  record("traffic_source", strings("name medium source")),
  strings("stream_id platform"),
  record("event_dimensions", strings("hostname")),
  record(
    "ecommerce",
    integers("total_item_quantity unique_items"),
    floats(`purchase_revenue_in_usd purchase_revenue refund_value_in_usd refund_value shipping_value_in_usd
      shipping_value tax_value_in_usd tax_value`),
    strings("transaction_id"),
  ),
  records(
    "items",
    strings(`item_id item_name item_brand item_variant item_category item_category2 item_category3 item_category4
      item_category5 coupon affiliation location_id item_list_id item_list_name item_list_index promotion_id
      promotion_name creative_name creative_slot`),
    floats("price_in_usd price item_revenue_in_usd item_revenue item_refund_in_usd item_refund"),
    integers("quantity"),
    parameters("item_params"),
  ),
  record(
    "collected_traffic_source",
    strings(`manual_campaign_id manual_campaign_name manual_source manual_medium manual_term manual_content
      manual_source_platform manual_creative_format manual_marketing_tactic gclid dclid srsltid`),
  ),
  booleans("is_active_user"),
  integers("batch_event_index batch_page_id batch_ordering_id"),
  record(
    "session_traffic_source_last_click",
    record(
      "manual_campaign",
      strings("campaign_id campaign_name source medium term content source_platform creative_format marketing_tactic"),
    ),
    record(
      "google_ads_campaign",
      strings("customer_id account_name campaign_id campaign_name ad_group_id ad_group_name"),
    ),
    record("cross_channel_campaign", strings("campaign_id campaign_name source medium source_platform")),
    record("sa360_campaign"),
    record("cm360_campaign"),
    record("dv360_campaign"),
  ),
  record("publisher", floats("ad_revenue_in_usd"), strings("ad_format ad_source_name ad_unit_id")),
);

const USER_DATA = [
  record(
    "user_info",
    integers("last_active_timestamp_micros user_first_touch_timestamp_micros"),
    strings("first_purchase_date"),
  ),
  record("device", strings("operating_system category mobile_brand_name mobile_model_name unified_screen_name")),
  record("geo", strings("city country continent region")),
  records(
    "audiences",
    integers("id"),
    strings("name"),
    integers("membership_start_timestamp_micros membership_expiry_timestamp_micros"),
    booleans("npa"),
  ),
  records(
    "user_properties",
    strings("key"),
    record("value", strings("string_value"), integers("set_timestamp_micros"), strings("user_property_name")),
  ),
  record(
    "user_ltv",
    floats("revenue_in_usd"),
    integers("sessions engagement_time_millis purchases engaged_sessions session_duration_micros"),
  ),
  record("predictions", floats("in_app_purchase_score_7d purchase_score_7d churn_score_7d revenue_28d_in_usd")),
  record("privacy_info", strings("is_limited_ad_tracking is_ads_personalization_allowed")),
  strings("occurrence_date last_updated_date"),
];

// Templates put a run of x's, or words in brackets, where the property id belongs.
const DATASET = String.raw`(analytics_(\d+|x+|[<{[].*[>}\]])|ga4_obfuscated_sample_ecommerce)`;
const dailyTables = (prefix: string): RegExp => new RegExp(String.raw`(^|\.)${prefix}_(\d{8}|\d*\*)$`, "i");

const TABLES: readonly (readonly [RegExp, TableSchema])[] = [
  [dailyTables(String.raw`${DATASET}\.events(_intraday|_fresh)?`), EVENTS],
  [dailyTables(String.raw`${DATASET}\.users`), open(strings("user_id"), ...USER_DATA)],
  // This name is the export's own, so it is known in any dataset.
  [dailyTables("pseudonymous_users"), open(strings("pseudo_user_id stream_id"), ...USER_DATA)],
];

/** The known columns of a table whose name is one that the export gives its event and user tables. */
export function ga4SchemaOf(table: string): TableSchema | undefined {
  return TABLES.find(([name]) => name.test(table))?.[1];
}
