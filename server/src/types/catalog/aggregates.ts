// Aggregates, sketches, and the functions of windows and of MATCH_RECOGNIZE.
export const AGGREGATES = `
aggregate ANY_VALUE [distinct]: The value of some row of the group.
  (value T passes) T
aggregate ARRAY_AGG [distinct nulls order]: The values of the group as an array.
  (value T:collected passes) ARRAY<T>
aggregate ARRAY_CONCAT_AGG [distinct order]: The arrays of the group, joined into one.
  (array ARRAY<T> passes) ARRAY<T>
aggregate AVG [distinct]: The mean of the values that are not NULL.
  (value Real, contribution_bounds_per_group? => STRUCT) Real
  (value INTERVAL) INTERVAL
aggregate SUM [distinct]: The total of the values that are not NULL.
  (value Number, contribution_bounds_per_group? => STRUCT) Number
  (value INTERVAL) INTERVAL
aggregate BIT_AND, BIT_OR, BIT_XOR [distinct]: Combines the values bit by bit.
  (value INT64) INT64
aggregate COUNT [distinct star masks]: How many rows there are, or how many values that are not NULL.
  (value ANY, contribution_bounds_per_group? => STRUCT) INT64
aggregate COUNTIF [distinct masks]: In how many rows the condition holds.
  (condition BOOL) INT64
aggregate GROUPING [windowless]: 1 in a row that sums over this grouping key, and otherwise 0.
  (key ANY) INT64
aggregate LOGICAL_AND, LOGICAL_OR [distinct]: Whether the condition holds in every row, or in any.
  (condition BOOL) BOOL
aggregate MAX, MIN [distinct]: The largest or smallest value.
  (value T:ordered passes) T
aggregate MAX_BY, MIN_BY: The value in the row where the key is largest or smallest.
  (value T passes, key ANY chooses) T
aggregate STRING_AGG [distinct order]: The values joined into one text, with commas unless told otherwise.
  (value Text, delimiter? Text constant) Text
aggregate AGG: Works out a measure for the group.
  (measure ANY) ANY
aggregate CORR: Pearson's correlation of the pairs.
  (x FLOAT64, y FLOAT64) FLOAT64
aggregate COVAR_POP, COVAR_SAMP: The covariance of the pairs, as a population or as a sample.
  (x FLOAT64, y FLOAT64) FLOAT64
aggregate STDDEV, STDDEV_SAMP, STDDEV_POP [distinct]: The standard deviation of a sample or, with _POP, of a population.
  (value FLOAT64, contribution_bounds_per_row? => STRUCT) FLOAT64
aggregate VARIANCE, VAR_SAMP, VAR_POP [distinct]: The variance of a sample or, with _POP, of a population.
  (value FLOAT64, contribution_bounds_per_row? => STRUCT) FLOAT64
aggregate APPROX_COUNT_DISTINCT [distinct masks]: An estimate of how many different values there are.
  (value T:grouped) INT64
aggregate APPROX_QUANTILES [distinct nulls]: Estimated boundaries of equal shares, from the minimum to the maximum.
  (value T:ordered passes, shares INT64 constant) ARRAY<T>
aggregate APPROX_TOP_COUNT [distinct]: An estimate of the commonest values, with their counts.
  (value T:grouped, how_many INT64 constant) ARRAY<STRUCT<value T, count INT64>>
aggregate APPROX_TOP_SUM [distinct]: An estimate of the values with the most weight, with their totals.
  (value T:grouped, weight Number, how_many INT64 constant) ARRAY<STRUCT<value T, sum Number>>
aggregate HLL_COUNT.INIT [distinct masks]: A sketch from which distinct values can be counted.
  (value INT64|NUMERIC|BIGNUMERIC|STRING|BYTES, precision? INT64 constant) BYTES
aggregate HLL_COUNT.MERGE [distinct]: The distinct count of all the sketches together.
  (sketch BYTES) INT64
aggregate HLL_COUNT.MERGE_PARTIAL, KLL_QUANTILES.MERGE_PARTIAL [distinct]: One sketch out of many.
  (sketch BYTES) BYTES
scalar HLL_COUNT.EXTRACT: The distinct count of one sketch.
  (sketch BYTES) INT64
aggregate KLL_QUANTILES.INIT_INT64 [distinct]: A sketch from which quantiles of integers can be read.
  (value INT64, precision? INT64 constant, weight? => INT64) BYTES
aggregate KLL_QUANTILES.INIT_FLOAT64 [distinct]: A sketch from which quantiles of floats can be read.
  (value FLOAT64, precision? INT64 constant, weight? => INT64) BYTES
aggregate KLL_QUANTILES.MERGE_INT64 [distinct]: The quantiles of all the integer sketches together.
  (sketch BYTES, shares INT64 constant) ARRAY<INT64>
aggregate KLL_QUANTILES.MERGE_FLOAT64 [distinct]: The quantiles of all the float sketches together.
  (sketch BYTES, shares INT64 constant) ARRAY<FLOAT64>
aggregate KLL_QUANTILES.MERGE_POINT_INT64 [distinct]: One quantile of all the integer sketches together.
  (sketch BYTES, fraction FLOAT64 constant) INT64
aggregate KLL_QUANTILES.MERGE_POINT_FLOAT64 [distinct]: One quantile of all the float sketches together.
  (sketch BYTES, fraction FLOAT64 constant) FLOAT64
scalar KLL_QUANTILES.EXTRACT_INT64: The quantiles of an integer sketch.
  (sketch BYTES, shares INT64) ARRAY<INT64>
scalar KLL_QUANTILES.EXTRACT_FLOAT64: The quantiles of a float sketch.
  (sketch BYTES, shares INT64) ARRAY<FLOAT64>
scalar KLL_QUANTILES.EXTRACT_POINT_INT64: One quantile of an integer sketch.
  (sketch BYTES, fraction FLOAT64) INT64
scalar KLL_QUANTILES.EXTRACT_POINT_FLOAT64: One quantile of a float sketch.
  (sketch BYTES, fraction FLOAT64) FLOAT64
window ROW_NUMBER [frameless]: The row's place in its partition, from 1.
  () INT64
window RANK, DENSE_RANK [sorted frameless]: The row's rank. Ties share one, and only RANK skips after them.
  () INT64
window PERCENT_RANK, CUME_DIST [sorted frameless]: The row's rank as a fraction of its partition.
  () FLOAT64
window NTILE [sorted frameless]: Which of so many equal buckets the row falls into, from 1.
  (buckets INT64 constant) INT64
window LAG, LEAD [sorted frameless]: The value some rows before or after this one.
  (value T passes, offset? INT64 constant, fallback? T passes) T
window FIRST_VALUE, LAST_VALUE [nulls sorted]: The value in the first or last row of the frame.
  (value T passes) T
window NTH_VALUE [nulls sorted]: The value in the nth row of the frame.
  (value T passes, n INT64 constant) T
window PERCENTILE_CONT [nulls unsorted frameless]: A percentile, interpolated between values.
  (value FLOAT64, fraction FLOAT64 constant, contribution_bounds_per_row? => STRUCT) FLOAT64
  (value NUMERIC uncoerced, fraction NUMERIC uncoerced constant) NUMERIC
  (value NUMERIC|BIGNUMERIC uncoerced, fraction NUMERIC|BIGNUMERIC uncoerced constant) BIGNUMERIC
window PERCENTILE_DISC [nulls unsorted frameless]: The first value that reaches a percentile.
  (value T:ordered passes, fraction FLOAT64 constant) T
aggregate FIRST, LAST [matching]: In MATCH_RECOGNIZE, the value in the first or last row of the match.
  (value T passes) T
scalar PREV, NEXT [matching]: In MATCH_RECOGNIZE, the value some rows before or after this one.
  (value T passes, offset? INT64) T
scalar MATCH_NUMBER, MATCH_ROW_NUMBER [matching]: In MATCH_RECOGNIZE, the number of the match, or of the row within it.
  () INT64
scalar CLASSIFIER [matching]: In MATCH_RECOGNIZE, the pattern variable that the row matched.
  () STRING
`;
