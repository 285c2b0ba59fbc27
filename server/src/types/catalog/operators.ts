// Operators, and the functions that choose among values.
export const OPERATORS = `
operator +: Adds numbers, days to a date, or an interval to a point in time.
  (x Number, y Number) Number
  (date DATE, days INT64) DATE
  (days INT64, date DATE) DATE
  (time DATETIME, interval INTERVAL) DATETIME
  (time TIMESTAMP, interval INTERVAL) TIMESTAMP
  (interval INTERVAL, time DATETIME) DATETIME
  (interval INTERVAL, time TIMESTAMP) TIMESTAMP
  (x INTERVAL, y INTERVAL) INTERVAL
  (x Number) Number
operator -: Subtracts, or changes the sign.
  (x Number, y Number) Number
  (date DATE, days INT64) DATE
  (end Moment, start Moment) INTERVAL
  (end TIME, start TIME) INTERVAL
  (time DATETIME, interval INTERVAL) DATETIME
  (time TIMESTAMP, interval INTERVAL) TIMESTAMP
  (x INTERVAL, y INTERVAL) INTERVAL
  (x Number) Number
  (x INTERVAL) INTERVAL
operator *: Multiplies.
  (x Number, y Number) Number
  (interval INTERVAL, factor INT64|FLOAT64) INTERVAL
  (factor INT64|FLOAT64, interval INTERVAL) INTERVAL
operator /: Divides. Two integers give a FLOAT64.
  (x Real, y Real) Real
  (interval INTERVAL, divisor INT64) INTERVAL
operator ||: Joins strings, bytes or arrays.
  (x Printable, y Printable) STRING
  (x BYTES, y BYTES) BYTES
  (x ARRAY<T>, y ARRAY<T>) ARRAY<T>
operator &, |, ^: Combines two values bit by bit.
  (x INT64, y INT64) INT64
  (x BYTES, y BYTES) BYTES
operator <<, >>: Shifts the bits.
  (x INT64, places INT64) INT64
  (x BYTES, places INT64) BYTES
operator ~: Flips every bit.
  (x INT64) INT64
  (x BYTES) BYTES
operator AND, OR: Combines conditions.
  (condition+ BOOL) BOOL
operator NOT, IS TRUE, IS FALSE, IS UNKNOWN: Tests a condition.
  (condition BOOL) BOOL
operator IS NULL: Whether the value is missing.
  (x ANY) BOOL
operator =, !=, IN: Tests for equality.
  (x T:compared, y+ T) BOOL
operator IS DISTINCT FROM: Tests for a difference, taking NULL as a value.
  (x T:grouped, y T) BOOL
operator <, <=, >, >=, BETWEEN: Compares by order.
  (x T:ordered, y+ T) BOOL
operator IN UNNEST: Whether the array holds the value.
  (x T:compared, array ARRAY<T>) BOOL
operator LIKE: Matches a pattern with % and _.
  (x Text, pattern+ Text) BOOL
operator LIKE UNNEST: Matches the patterns of an array.
  (x Text, patterns ARRAY<Text>) BOOL
operator INTERVAL: So many days, or other parts, as an interval.
  (part IntervalPart) INTERVAL
operator EXTRACT: One part of a date, a time or an interval.
  (part DateField, from DATE) INT64
  (part DatetimeField, from TIMESTAMP, time_zone? STRING) INT64
  (part DatetimeField, from DATETIME) INT64
  (part TimePart, from TIME) INT64
  (part DatetimeField, from INTERVAL) INT64
operator EXTRACT DATE: The day of a point in time.
  (from TIMESTAMP, time_zone? STRING) DATE
  (from DATETIME) DATE
operator EXTRACT TIME: The time of day of a point in time.
  (from TIMESTAMP, time_zone? STRING) TIME
  (from DATETIME) TIME
operator EXTRACT DATETIME: The civil time of a timestamp.
  (from TIMESTAMP, time_zone? STRING) DATETIME
scalar IF: The second argument where the condition holds, and otherwise the third.
  (condition BOOL chooses, then T passes, otherwise T passes) T
scalar COALESCE: The first argument that is not NULL.
  (value+ T passes) T
scalar IFNULL: The value, or the fallback where it is NULL.
  (value T passes, fallback T passes) T
scalar NULLIF: The value, or NULL where it equals the other.
  (value T:compared passes, other T) T
scalar GREATEST, LEAST: The largest or smallest argument; NULL if any is NULL.
  (value+ T:ordered passes) T
scalar ERROR: Stops the query with a message.
  (message STRING) ANY
scalar TYPEOF: The name of the argument's type.
  (value ANY) STRING
`;
