// JSON, as a type and in strings.
export const JSON_FUNCTIONS = `
scalar JSON_QUERY, JSON_EXTRACT [subdocument]: The JSON at a path.
  (json Json, path STRING) Json
scalar JSON_QUERY_ARRAY, JSON_EXTRACT_ARRAY [subdocument]: The elements of the JSON array at a path.
  (json Json, path? STRING) ARRAY<Json>
scalar JSON_VALUE, JSON_EXTRACT_SCALAR [jsonScalar]: The scalar at a path, as a string without quotes.
  (json Json, path? STRING) STRING
scalar JSON_VALUE_ARRAY, JSON_EXTRACT_STRING_ARRAY [jsonScalar]: The scalars of the array at a path, as strings.
  (json Json, path? STRING) ARRAY<STRING>
scalar BOOL: A JSON boolean as a BOOL. Anything else is an error.
  (json JSON) BOOL
scalar INT64: A JSON number as an INT64. Anything else is an error.
  (json JSON) INT64
scalar FLOAT64: A JSON number as a FLOAT64. Anything else is an error.
  (json JSON, wide_number_mode? => STRING) FLOAT64
scalar STRING: A JSON string, or a point in time, as a STRING.
  (value JSON|DATE|DATETIME|TIME) STRING
  (timestamp TIMESTAMP, time_zone? STRING) STRING
scalar LAX_BOOL: JSON as a BOOL if it can be read as one, and otherwise NULL.
  (json JSON) BOOL
scalar LAX_INT64: JSON as an INT64 if it can be read as one, and otherwise NULL.
  (json JSON) INT64
scalar LAX_FLOAT64: JSON as a FLOAT64 if it can be read as one, and otherwise NULL.
  (json JSON) FLOAT64
scalar LAX_STRING: A JSON scalar as a STRING, and otherwise NULL.
  (json JSON) STRING
scalar JSON_TYPE: Whether it is an object, array, string, number, boolean or null.
  (json JSON) STRING
scalar JSON_KEYS: The keys of an object, nested ones as dotted paths.
  (json JSON, max_depth? => INT64, mode? => STRING) ARRAY<STRING>
scalar JSON_FLATTEN: The values within nested JSON arrays, as one array.
  (json JSON) ARRAY<JSON>
scalar PARSE_JSON [subdocument]: Reads a string as JSON.
  (text STRING, wide_number_mode? => STRING) JSON
scalar TO_JSON: Any value as JSON.
  (value ANY, stringify_wide_numbers? => BOOL, unsupported_fields? => ANY) JSON
scalar TO_JSON_STRING: Any value as a string of JSON.
  (value ANY, pretty_print? BOOL) STRING
scalar JSON_ARRAY: A JSON array of the values.
  (value* ANY) JSON
scalar JSON_OBJECT: A JSON object of the keys and values.
  (key* STRING, value* ANY) JSON
  (keys ARRAY<STRING>, values ARRAY) JSON
scalar JSON_SET: Puts a value at each path.
  (json JSON, path+ STRING constant, value+ ANY, create_if_missing? => BOOL) JSON
scalar JSON_ARRAY_APPEND: Adds a value to the end of the array at each path.
  (json JSON, path+ STRING constant, value+ ANY, append_each_element? => BOOL) JSON
scalar JSON_ARRAY_INSERT: Inserts a value into an array at each path.
  (json JSON, path+ STRING constant, value+ ANY, insert_each_element? => BOOL) JSON
scalar JSON_REMOVE: Takes out what is at each path.
  (json JSON, path+ STRING constant) JSON
scalar JSON_STRIP_NULLS: Takes the nulls out of objects and arrays.
  (json JSON, path? STRING constant, include_arrays? => BOOL, remove_empty? => BOOL) JSON
`;
