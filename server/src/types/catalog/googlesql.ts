// What GoogleSQL has and BigQuery's reference does not list. BigQuery takes these up, at times unannounced.
export const GOOGLESQL = `
scalar ARRAY_FILTER [unlisted]: The elements for which a condition holds.
  (array ARRAY<T> passes, condition -> BOOL filters) ARRAY<T>
scalar ARRAY_TRANSFORM [unlisted]: An expression of each element.
  (array ARRAY, change -> T passes) ARRAY<T>
scalar ARRAY_INCLUDES [unlisted]: Whether some element equals a value, or meets a condition.
  (array ARRAY<T>, value T) BOOL
  (array ARRAY, condition -> BOOL) BOOL
scalar ARRAY_INCLUDES_ANY, ARRAY_INCLUDES_ALL [unlisted]: Whether an array holds any, or all, of the values.
  (array ARRAY<T>, values ARRAY<T>) BOOL
scalar ARRAY_IS_DISTINCT [unlisted]: Whether no element occurs twice.
  (array ARRAY) BOOL
scalar ARRAY_MIN, ARRAY_MAX [unlisted]: The smallest or largest element.
  (array ARRAY<T> passes) T
scalar ARRAY_SUM [unlisted]: The total of the elements.
  (array ARRAY<Number>) Number
  (array ARRAY<INTERVAL>) INTERVAL
scalar ARRAY_AVG [unlisted]: The mean of the elements.
  (array ARRAY<INT64>) FLOAT64
  (array ARRAY<Real>) Real
  (array ARRAY<INTERVAL>) INTERVAL
scalar ARRAY_DISTINCT [unlisted]: Each element once.
  (array ARRAY<T> passes) ARRAY<T>
scalar ARRAY_FIRST_N, ARRAY_LAST_N, ARRAY_REMOVE_FIRST_N, ARRAY_REMOVE_LAST_N [unlisted]: Keeps or drops one end.
  (array ARRAY<T> passes, n INT64) ARRAY<T>
scalar ARRAY_ZIP, ARRAY_FIND_ALL, ARRAY_OFFSETS [unlisted]: Pairs or searches the elements of arrays.
  (...) ARRAY
scalar ARRAY_FIND, ARRAY_OFFSET [unlisted]: The first element that is sought, or its offset.
  (...) ANY
scalar FLATTEN [unlisted]: The values along a path through nested arrays.
  (path T passes) ARRAY<T>
scalar IFERROR [unlisted]: The value, or the fallback where it fails.
  (value T passes, fallback T passes) T
scalar NULLIFERROR [unlisted]: The value, or NULL where it fails.
  (value T passes) T
scalar ISERROR [unlisted]: Whether the value fails.
  (value ANY) BOOL
scalar NULLIFZERO, ZEROIFNULL [unlisted]: Turns zero into NULL, or NULL into zero.
  (value Number) Number
scalar PI [unlisted]: The number pi.
  () FLOAT64
scalar PI_NUMERIC [unlisted]: The number pi as a NUMERIC.
  () NUMERIC
scalar PI_BIGNUMERIC [unlisted]: The number pi as a BIGNUMERIC.
  () BIGNUMERIC
scalar DEGREES, RADIANS [unlisted]: An angle in the other unit.
  (angle Real) Real
scalar DOT_PRODUCT, MANHATTAN_DISTANCE, L1_NORM, L2_NORM [unlisted]: A measure of one or two vectors.
  (vector+ ARRAY) FLOAT64
scalar APPROX_COSINE_DISTANCE, APPROX_EUCLIDEAN_DISTANCE, APPROX_DOT_PRODUCT [unlisted]: An estimate over two vectors.
  (a ARRAY, b ARRAY, ...) FLOAT64
scalar ADD_MONTHS [unlisted]: A date so many months on, keeping to the end of the month.
  (date Moment, months INT64) Moment
scalar MONTHS_BETWEEN [unlisted]: The months between two dates, with a fraction.
  (end Moment, start Moment, ...) FLOAT64
scalar NEXT_DAY [unlisted]: The next date that falls on a weekday.
  (date DATE|DATETIME, weekday STRING) DATE
scalar TIMESTAMP_FROM_UNIX_SECONDS, TIMESTAMP_FROM_UNIX_MILLIS, TIMESTAMP_FROM_UNIX_MICROS [unlisted]: A Unix time.
  (units INT64|TIMESTAMP) TIMESTAMP
scalar REGEXP_MATCH [unlisted]: Whether a regular expression matches all of a text.
  (value Text, regexp Text) BOOL
scalar REGEXP_EXTRACT_GROUPS [unlisted]: The groups of the first match.
  (value Text, regexp Text) STRUCT
scalar SPLIT_SUBSTR [unlisted]: Some of the parts between delimiters.
  (value STRING, delimiter STRING, start INT64, count? INT64) STRING
scalar JSON_CONTAINS [unlisted]: Whether one JSON document holds another.
  (json JSON, part JSON) BOOL
scalar RANGE_IS_START_UNBOUNDED, RANGE_IS_END_UNBOUNDED [unlisted]: Whether a range lacks that bound.
  (range RANGE) BOOL
scalar ZSTD_COMPRESS, ZSTD_DECOMPRESS_TO_BYTES [unlisted]: Compresses or expands with Zstandard.
  (value Text, ...) BYTES
scalar ZSTD_DECOMPRESS_TO_STRING [unlisted]: Expands Zstandard into a string.
  (bytes BYTES, ...) STRING
scalar SAFE_TO_JSON [unlisted]: Any value as JSON, with null for what cannot be.
  (value ANY) JSON
scalar BOOL_ARRAY, LAX_BOOL_ARRAY [unlisted]: A JSON array of booleans.
  (json JSON) ARRAY<BOOL>
scalar INT64_ARRAY, LAX_INT64_ARRAY [unlisted]: A JSON array of integers.
  (json JSON) ARRAY<INT64>
scalar FLOAT64_ARRAY, LAX_FLOAT64_ARRAY [unlisted]: A JSON array of numbers.
  (json JSON, wide_number_mode? => STRING) ARRAY<FLOAT64>
scalar STRING_ARRAY, LAX_STRING_ARRAY [unlisted]: A JSON array of strings.
  (json JSON) ARRAY<STRING>
scalar AEAD.ENVELOPE_ENCRYPT [masks unlisted]: Encrypts with a wrapped keyset.
  (...) BYTES
scalar NET.IP_IN_NET [unlisted]: Whether an address is in a subnet.
  (address STRING, subnet STRING) BOOL
scalar ST_ASKML [unlisted]: Writes a shape as KML.
  (shape GEOGRAPHY) STRING
scalar ST_GEOGFROMKML [unlisted]: Reads a shape from KML.
  (kml STRING) GEOGRAPHY
scalar ST_DUMPPOINTS [unlisted]: The vertices of a shape.
  (shape GEOGRAPHY) ARRAY<GEOGRAPHY>
aggregate ST_ACCUM [distinct unlisted]: The shapes of the group as an array.
  (shape GEOGRAPHY) ARRAY<GEOGRAPHY>
aggregate ELEMENTWISE_SUM [distinct unlisted]: The totals of the arrays, position by position.
  (array ARRAY<Number>) ARRAY<Number>
  (array ARRAY<INTERVAL>) ARRAY<INTERVAL>
aggregate ELEMENTWISE_AVG [distinct unlisted]: The means of the arrays, position by position.
  (array ARRAY<INT64>) ARRAY<FLOAT64>
  (array ARRAY<Real>) ARRAY<Real>
  (array ARRAY<INTERVAL>) ARRAY<INTERVAL>
window IS_FIRST, IS_LAST [frameless unlisted]: Whether the row is among the first or last few of its partition.
  (rows INT64) BOOL
`;
