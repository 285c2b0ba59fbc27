// Table functions. A result lists the columns that the function itself makes; `...` says that there may be more.
export const TABLES = `
table EXTERNAL_QUERY: The result of a query in another database.
  (connection STRING, query STRING, options? STRING) TABLE<...>
table APPENDS [keeps]: The rows that were added to a table between two times.
  (table TABLE, start_timestamp? => TIMESTAMP, end_timestamp? => TIMESTAMP)
    TABLE<_CHANGE_TYPE STRING, _CHANGE_TIMESTAMP TIMESTAMP>
table CHANGES [keeps]: The rows of a table that changed between two times.
  (table TABLE, start_timestamp? => TIMESTAMP, end_timestamp? => TIMESTAMP)
    TABLE<_CHANGE_TYPE STRING, _CHANGE_TIMESTAMP TIMESTAMP, _CHANGE_IS_FOR_UPDATE BOOL>
table GAP_FILL: A time series with one row for every bucket.
  (table TABLE, ts_column => STRING, bucket_width => INTERVAL, partitioning_columns? => ARRAY<STRING>,
    value_columns? => ARRAY, origin? => ANY, ignore_null_values? => BOOL) TABLE<>
table RANGE_SESSIONIZE [keeps]: The rows, each with the run of touching ranges that it belongs to.
  (table TABLE, range_column => STRING, partitioning_columns => ARRAY<STRING>, sessionize_option? => STRING)
    TABLE<session_range RANGE>
table VECTOR_SEARCH: The rows whose embeddings are nearest to those of a query.
  (base TABLE, column_to_search => STRING, query? TABLE, query_column_to_search? => STRING, query_value? => ANY,
    top_k? => INT64, distance_type? => STRING, options? => STRING, ...) TABLE<distance FLOAT64>
table AI.SEARCH: The rows whose meaning is nearest to that of a text.
  (base TABLE, column_to_search => STRING, query_value => STRING, top_k? => INT64, ...) TABLE<distance FLOAT64>
table EXTERNAL_OBJECT_TRANSFORM [keeps]: An object table, with signed URLs for its objects.
  (table TABLE, transforms ARRAY<STRING>) TABLE<...>
table VECTOR_INDEX.STATISTICS: How far a table has drifted since its vector index was trained.
  (table TABLE) TABLE<...>
table GRAPH_EXPAND: A property graph as one flat table.
  (graph STRING) TABLE<...>
table TUMBLE, HOP [keeps]: The rows, each with the window of time that it falls into.
  (table TABLE, timestamp_column => STRING, window_size => INTERVAL, ...)
    TABLE<window_start TIMESTAMP, window_end TIMESTAMP>
table AI.FORECAST: Forecasts time series with the built-in model. The second form is for output_historical_time_series.
  (table TABLE, data_col => STRING, timestamp_col => STRING, id_cols? => ARRAY<STRING>, horizon? => INT64, ...)
    TABLE<forecast_timestamp TIMESTAMP, forecast_value FLOAT64, confidence_level FLOAT64,
    prediction_interval_lower_bound FLOAT64, prediction_interval_upper_bound FLOAT64, ai_forecast_status STRING>
  (table TABLE, data_col => STRING, timestamp_col => STRING, output_historical_time_series => BOOL, ...)
    TABLE<time_series_type STRING, time_series_timestamp TIMESTAMP, time_series_data FLOAT64, confidence_level FLOAT64,
    prediction_interval_lower_bound FLOAT64, prediction_interval_upper_bound FLOAT64, ai_forecast_status STRING>
table AI.DETECT_ANOMALIES: Marks the points of time series that the built-in model did not expect.
  (history TABLE, target? TABLE, data_col => STRING, timestamp_col => STRING, id_cols? => ARRAY<STRING>, ...)
    TABLE<time_series_timestamp ?, time_series_data FLOAT64, is_anomaly BOOL, lower_bound FLOAT64, upper_bound FLOAT64,
    anomaly_probability FLOAT64, ai_detect_anomalies_status STRING>
table AI.EVALUATE: How well the built-in model forecasts time series.
  (history TABLE, actual TABLE, data_col => STRING, timestamp_col => STRING, id_cols? => ARRAY<STRING>, ...)
    TABLE<mean_absolute_error FLOAT64, mean_squared_error FLOAT64, root_mean_squared_error FLOAT64,
    mean_absolute_percentage_error FLOAT64, symmetric_mean_absolute_percentage_error FLOAT64,
    mean_absolute_scaled_error FLOAT64, ai_evaluate_status STRING>
table ML.DETECT_CHANGE_POINTS: The stretches in which time series shift.
  (table TABLE, data_col => STRING, timestamp_col => STRING, id_cols? => ARRAY<STRING>, ...)
    TABLE<begin_timestamp TIMESTAMP, end_timestamp TIMESTAMP,
    metrics STRUCT<avg FLOAT64, min FLOAT64, max FLOAT64, stddev FLOAT64, count INT64>, status STRING>
table ML.TREND: The trend of time series.
  (table TABLE, data_col => STRING, timestamp_col => STRING, id_cols? => ARRAY<STRING>, ...)
    TABLE<time_series_type STRING, trend FLOAT64, status STRING, ...>
table ML.SEASONALITY: The seasonal parts of time series.
  (table TABLE, data_col => STRING, timestamp_col => STRING, id_cols? => ARRAY<STRING>, ...)
    TABLE<time_series_type STRING, status STRING, ...>
table AI.KEY_DRIVERS: The segments that explain a change in a metric.
  (table TABLE, metric_col => STRING, dimension_cols => ARRAY<STRING>, interest_label_col => STRING, ...)
    TABLE<drivers ARRAY<STRING>, ...>
table ML.FORECAST: The forecast of a time series model.
  (model MODEL, ...) TABLE<forecast_timestamp TIMESTAMP, forecast_value FLOAT64, standard_error FLOAT64,
    confidence_level FLOAT64, prediction_interval_lower_bound FLOAT64, prediction_interval_upper_bound FLOAT64,
    confidence_interval_lower_bound FLOAT64, confidence_interval_upper_bound FLOAT64, ...>
table ML.EXPLAIN_FORECAST: The history and forecast of a time series model, taken apart.
  (model MODEL, ...) TABLE<time_series_timestamp TIMESTAMP, time_series_type STRING, time_series_data FLOAT64,
    time_series_adjusted_data FLOAT64, standard_error FLOAT64, confidence_level FLOAT64,
    prediction_interval_lower_bound FLOAT64, prediction_interval_upper_bound FLOAT64, trend FLOAT64, ...>
table ML.PREDICT, ML.EXPLAIN_PREDICT [keeps]: The rows with a model's predictions, or with their reasons too.
  (model MODEL, table TABLE, ...) TABLE<...>
table ML.GENERATE_TEXT [keeps]: The rows with a model's answer to their prompt. The second form is for flatten_json_output.
  (model MODEL, table TABLE, options? STRUCT) TABLE<ml_generate_text_result JSON, ml_generate_text_status STRING, ...>
  (model MODEL, table TABLE, options STRUCT<flatten_json_output BOOL, ...>)
    TABLE<ml_generate_text_llm_result STRING, ml_generate_text_status STRING, ...>
table AI.GENERATE_TEXT [keeps]: The rows with a model's answer to their prompt.
  (model MODEL, table TABLE, options? STRUCT) TABLE<result STRING, full_response JSON, status STRING, ...>
table AI.GENERATE_TABLE [keeps]: The rows with a model's answer, in the columns of an output_schema.
  (model MODEL, table TABLE, options STRUCT) TABLE<full_response JSON, status STRING, ...>
table ML.GENERATE_EMBEDDING [keeps]: The rows with the embedding of their content.
  (model MODEL, table? TABLE, options? STRUCT) TABLE<ml_generate_embedding_result ?, ...>
table AI.GENERATE_EMBEDDING [keeps]: The rows with the embedding of their content.
  (model MODEL, table? TABLE, options? STRUCT) TABLE<embedding ARRAY<FLOAT64>, ...>
table ML.TRANSLATE [keeps]: The rows with a translation of their text.
  (model MODEL, table TABLE, options STRUCT) TABLE<ml_translate_result JSON, ml_translate_status STRING, ...>
table ML.UNDERSTAND_TEXT [keeps]: The rows with an analysis of their text.
  (model MODEL, table TABLE, options STRUCT) TABLE<ml_understand_text_status STRING, ...>
table ML.ANNOTATE_IMAGE [keeps]: The objects with what is seen in each image.
  (model MODEL, table TABLE, options STRUCT) TABLE<ml_annotate_image_result JSON, ml_annotate_image_status STRING, ...>
table ML.TRANSCRIBE [keeps]: The objects with what is said in each recording.
  (model MODEL, table TABLE, ...) TABLE<transcripts STRING, ml_transcribe_result JSON, ml_transcribe_status STRING, ...>
table ML.PROCESS_DOCUMENT [keeps]: The objects with what is read from each document.
  (model MODEL, table TABLE, ...) TABLE<ml_process_document_result JSON, ml_process_document_status STRING, ...>
table ML.FEATURE_INFO: Statistics of the columns that a model was trained on.
  (model MODEL) TABLE<input STRING, min FLOAT64, max FLOAT64, mean FLOAT64, median FLOAT64, stddev FLOAT64,
    category_count INT64, null_count INT64, ...>
table ML.FEATURE_IMPORTANCE: How much a tree model uses each feature.
  (model MODEL) TABLE<feature STRING, importance_weight ?, importance_gain FLOAT64, importance_cover FLOAT64, ...>
table ML.GLOBAL_EXPLAIN: How much each feature matters to a model.
  (model MODEL, options? STRUCT) TABLE<feature STRING, attribution FLOAT64, ...>
table ML.TRAINING_INFO: The rounds of a model's training.
  (model MODEL) TABLE<training_run INT64, iteration INT64, duration_ms INT64, ...>
table ML.ROC_CURVE: A classifier's hits and misses at each threshold.
  (model MODEL, ...) TABLE<threshold FLOAT64, recall FLOAT64, true_positives INT64, false_positives INT64,
    true_negatives INT64, false_negatives INT64, ...>
table ML.CENTROIDS: The centres of a k-means model.
  (model MODEL, options? STRUCT) TABLE<centroid_id INT64, feature STRING, numerical_value FLOAT64, ...>
table ML.PRINCIPAL_COMPONENTS: The components of a PCA model.
  (model MODEL) TABLE<principal_component_id INT64, feature STRING, numerical_value FLOAT64, ...>
table ML.PRINCIPAL_COMPONENT_INFO: How much each component of a PCA model explains.
  (model MODEL) TABLE<principal_component_id INT64, eigenvalue FLOAT64, explained_variance_ratio FLOAT64,
    cumulative_explained_variance_ratio FLOAT64, ...>
table ML.HOLIDAY_INFO: The holidays that a time series model knows.
  (model MODEL) TABLE<region STRING, holiday_name STRING, primary_date DATE, preholiday_days INT64,
    postholiday_days INT64, ...>
table ML.ARIMA_COEFFICIENTS: The coefficients of a time series model.
  (model MODEL) TABLE<ar_coefficients ARRAY<FLOAT64>, ma_coefficients ARRAY<FLOAT64>, intercept_or_drift FLOAT64, ...>
table ML.ARIMA_EVALUATE: How well a time series model fits.
  (model MODEL, options? STRUCT) TABLE<non_seasonal_p INT64, non_seasonal_d INT64, non_seasonal_q INT64, has_drift BOOL,
    log_likelihood FLOAT64, AIC FLOAT64, variance FLOAT64, seasonal_periods ARRAY<STRING>, ...>
table ML.EVALUATE, ML.CONFUSION_MATRIX, ML.RECONSTRUCTION_LOSS: How well a model does. The columns depend on the model.
  (model MODEL, ...) TABLE<...>
table ML.WEIGHTS, ML.ADVANCED_WEIGHTS, ML.TRIAL_INFO, ML.GET_INSIGHTS: What a model learnt. The columns depend on the model.
  (model MODEL, ...) TABLE<...>
table ML.DETECT_ANOMALIES, ML.RECOMMEND, ML.TRANSFORM: Applies a model. The columns depend on the model.
  (model MODEL, ...) TABLE<...>
table ML.DESCRIBE_DATA, ML.TFDV_DESCRIBE, ML.CORRELATION: Statistics of the columns of a table.
  (table TABLE, ...) TABLE<...>
table ML.VALIDATE_DATA_DRIFT, ML.VALIDATE_DATA_SKEW: How data differs from earlier data, or from a model's training data.
  (base ANY, study TABLE, ...) TABLE<...>
table ML.FEATURES_AT_TIME, ML.ENTITY_FEATURES_AT_TIME: The features of each entity as they were at some time.
  (features TABLE, ...) TABLE<...>
`;
