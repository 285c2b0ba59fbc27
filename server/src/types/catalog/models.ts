// The scalar functions of AI, ML and OBJ. They gain arguments and fields often, so most are left open.
export const MODELS = `
scalar AI.GENERATE: Asks a model. An output_schema puts its own fields in place of result.
  (prompt => ANY, endpoint? => STRING, model_params? => ANY, connection_id? => STRING, request_type? => STRING)
    STRUCT<result STRING, full_response JSON, status STRING>
  (prompt => ANY, output_schema? => STRING, ...) STRUCT<full_response JSON, status STRING, ...>
scalar AI.GENERATE_BOOL: Asks a model for a truth value.
  (prompt => ANY, endpoint? => STRING, connection_id? => STRING, ...) STRUCT<result BOOL, full_response JSON, status STRING>
scalar AI.GENERATE_INT: Asks a model for an integer.
  (prompt => ANY, endpoint? => STRING, connection_id? => STRING, ...) STRUCT<result INT64, full_response JSON, status STRING>
scalar AI.GENERATE_DOUBLE: Asks a model for a number.
  (prompt => ANY, endpoint? => STRING, connection_id? => STRING, ...)
    STRUCT<result FLOAT64, full_response JSON, status STRING>
scalar AI.IF: Whether a model finds that a condition in plain words holds.
  (prompt => ANY, ...) BOOL
scalar AI.SCORE: A model's rating, by a rule in plain words.
  (prompt => ANY, ...) FLOAT64
scalar AI.CLASSIFY: The category that a model picks or, with an output_mode, the categories.
  (input => ANY, categories => ANY, output_mode => STRING, ...) ARRAY<STRING>
  (input => ANY, categories => ANY, ...) STRING
scalar AI.EMBED: The embedding of a text or an image.
  (content => ANY, endpoint? => STRING, ...) STRUCT<result ARRAY<FLOAT64>, status STRING>
scalar AI.SIMILARITY: How alike two contents are, by their embeddings.
  (content1 => ANY, content2 => ANY, ...) FLOAT64
scalar AI.COUNT_TOKENS: How many tokens a prompt takes.
  (input => ANY, ...) STRUCT<result INT64, full_response JSON, ...>
aggregate AI.AGG [distinct]: Has a model sum up the values of the group, by an instruction.
  (input => ANY, instruction => STRING, ...) STRING
scalar OBJ.MAKE_REF: A reference to an object in Cloud Storage.
  (uri => ANY, authorizer? => STRING, ...) STRUCT<uri STRING, version STRING, authorizer STRING, details JSON>
scalar OBJ.FETCH_METADATA: The reference, or each of several, with the object's metadata filled in.
  (reference ANY) ANY
scalar OBJ.GET_ACCESS_URL: Signed URLs with which to read or write an object.
  (reference STRUCT, mode STRING, duration? INTERVAL) JSON
  (references ARRAY, mode STRING, duration? INTERVAL) ARRAY<JSON>
scalar OBJ.GET_READ_URL: A signed URL with which to read an object.
  (reference ANY, ...) STRUCT<url STRING, status STRING, ...>
scalar ML.DISTANCE: The distance between two vectors.
  (a ARRAY, b ARRAY, measure? STRING) FLOAT64
scalar ML.LP_NORM: The norm of a vector.
  (vector ARRAY, degree FLOAT64) FLOAT64
scalar ML.NORMALIZER: The vector, scaled to a norm of 1.
  (vector ARRAY, degree? FLOAT64) ARRAY<FLOAT64>
scalar ML.BUCKETIZE: The name of the bucket, between given boundaries, that holds a number.
  (value FLOAT64, boundaries ARRAY, exclude_boundaries? ANY, output_format? STRING) STRING
scalar ML.HASH_BUCKETIZE [masks]: The number of a bucket, by the hash of a string.
  (value STRING, buckets INT64) INT64
scalar ML.NGRAMS: The runs of neighbouring tokens.
  (tokens ARRAY<STRING>, lengths ANY, separator? STRING) ARRAY<STRING>
scalar ML.FEATURE_CROSS, ML.POLYNOMIAL_EXPAND: The combinations of categories, or the products of numbers.
  (features STRUCT, degree? INT64) STRUCT
scalar ML.DECODE_IMAGE, ML.RESIZE_IMAGE, ML.CONVERT_COLOR_SPACE, ML.CONVERT_IMAGE_TYPE: Prepares an image for a model.
  (image ANY, ...) STRUCT
scalar ML.TFDV_VALIDATE: The anomalies between two sets of statistics.
  (base ANY, study ANY, ...) ANY
window ML.MAX_ABS_SCALER, ML.MIN_MAX_SCALER, ML.ROBUST_SCALER, ML.STANDARD_SCALER: A number, scaled by all the rows.
  (value FLOAT64, ...) FLOAT64
window ML.QUANTILE_BUCKETIZE: The name of the quantile that holds a number.
  (value FLOAT64, buckets INT64, output_format? STRING) STRING
window ML.IMPUTER: The value, or a typical one where it is NULL.
  (value FLOAT64, strategy STRING) FLOAT64
  (value STRING, strategy STRING) STRING
window ML.LABEL_ENCODER: The number of a category.
  (value ANY, top_k? INT64, frequency_threshold? INT64) INT64
window ML.ONE_HOT_ENCODER, ML.MULTI_HOT_ENCODER, ML.BAG_OF_WORDS, ML.TF_IDF: Categories or terms as a sparse vector.
  (value ANY, ...) ARRAY<STRUCT<index INT64, value FLOAT64>>
`;
