// Dates, times and intervals. Most functions that are named for one type also take the others.
export const DATES = `
scalar CURRENT_DATE [bare]: Today, in UTC unless a time zone is given.
  (time_zone? STRING) DATE
scalar CURRENT_DATETIME [bare]: The present civil time, in UTC unless a time zone is given.
  (time_zone? STRING) DATETIME
scalar CURRENT_TIME [bare]: The present time of day, in UTC unless a time zone is given.
  (time_zone? STRING) TIME
scalar CURRENT_TIMESTAMP [bare]: The moment at which the query started.
  () TIMESTAMP
scalar DATE: A date from its parts, or the day of a point in time.
  (year INT64, month INT64, day INT64) DATE
  (value DATE|DATETIME|STRING) DATE
  (timestamp TIMESTAMP, time_zone? STRING) DATE
scalar DATETIME: A civil time from its parts, or that of a timestamp.
  (year INT64, month INT64, day INT64, hour INT64, minute INT64, second INT64) DATETIME
  (value DATETIME|STRING) DATETIME
  (timestamp TIMESTAMP, time_zone? STRING) DATETIME
  (date DATE, time TIME) DATETIME
scalar TIME: A time of day from its parts, or that of a point in time.
  (hour INT64, minute INT64, second INT64) TIME
  (value TIME|DATETIME|TIMESTAMP) TIME
  (timestamp TIMESTAMP, time_zone STRING) TIME
scalar TIMESTAMP: The moment that a text, a date or a civil time stands for.
  (value STRING|DATE|DATETIME, time_zone? STRING, precision? => INT64) TIMESTAMP
  (value TIMESTAMP) TIMESTAMP
scalar DATE_ADD, DATE_SUB: A date, moved by an interval.
  (date DATE, step DateStep) DATE
  (datetime DATETIME, step DatetimeStep) DATETIME
  (timestamp TIMESTAMP, step FixedStep) TIMESTAMP
scalar DATETIME_ADD, DATETIME_SUB: A civil time, moved by an interval.
  (datetime DATETIME, step DatetimeStep) DATETIME
  (timestamp TIMESTAMP, step FixedStep) TIMESTAMP
scalar TIMESTAMP_ADD, TIMESTAMP_SUB: A timestamp, moved by days or less.
  (timestamp TIMESTAMP, step FixedStep) TIMESTAMP
  (datetime DATETIME, step DatetimeStep) DATETIME
scalar TIME_ADD, TIME_SUB: A time of day, moved by an interval, round the clock.
  (time TIME, step TimeStep) TIME
scalar DATE_DIFF: How many boundaries of a part lie between two dates.
  (end DATE, start DATE, part DatePart) INT64
  (end DATETIME, start DATETIME, part DatetimePart) INT64
  (end TIMESTAMP, start TIMESTAMP, part FixedPart) INT64
scalar DATETIME_DIFF: How many boundaries of a part lie between two civil times.
  (end DATETIME, start DATETIME, part DatetimePart) INT64
  (end TIMESTAMP, start TIMESTAMP, part FixedPart) INT64
scalar TIMESTAMP_DIFF: How many whole days, or smaller parts, lie between two timestamps.
  (end TIMESTAMP, start TIMESTAMP, part FixedPart) INT64
  (end DATETIME, start DATETIME, part DatetimePart) INT64
scalar TIME_DIFF: How many boundaries of a part lie between two times of day.
  (end TIME, start TIME, part TimePart) INT64
scalar DATE_TRUNC: The start of the week, month or other period that holds a date.
  (date DATE, part DatePart) DATE
  (datetime DATETIME, part DatetimePart) DATETIME
  (timestamp TIMESTAMP, part DatetimePart, time_zone? STRING) TIMESTAMP
scalar DATETIME_TRUNC: The start of the period that holds a civil time.
  (datetime DATETIME, part DatetimePart) DATETIME
  (timestamp TIMESTAMP, part DatetimePart, time_zone? STRING) TIMESTAMP
scalar TIMESTAMP_TRUNC: The start of the period that holds a timestamp.
  (timestamp TIMESTAMP, part DatetimePart, time_zone? STRING) TIMESTAMP
  (datetime DATETIME, part DatetimePart) DATETIME
scalar TIME_TRUNC: The start of the hour, or smaller period, that holds a time of day.
  (time TIME, part TimePart) TIME
scalar LAST_DAY: The last day of the month, or of another period.
  (date DATE|DATETIME, part? LongPart) DATE
scalar DATE_BUCKET: The start of the bucket of a given width that holds a date.
  (date Moment, width INTERVAL, origin? Moment) Moment
scalar DATETIME_BUCKET: The start of the bucket of a given width that holds a civil time.
  (datetime DATETIME, width INTERVAL, origin? DATETIME) DATETIME
  (time Moment, width INTERVAL, origin? Moment) Moment
scalar TIMESTAMP_BUCKET: The start of the bucket of a given width that holds a timestamp.
  (timestamp TIMESTAMP, width INTERVAL, origin? TIMESTAMP) TIMESTAMP
  (time Moment, width INTERVAL, origin? Moment) Moment
scalar FORMAT_DATE, FORMAT_DATETIME, FORMAT_TIMESTAMP: A point in time as text, by a format such as %Y-%m-%d.
  (format STRING, time DATE|DATETIME|TIMESTAMP) STRING
  (format STRING, timestamp TIMESTAMP, time_zone STRING) STRING
scalar FORMAT_TIME: A time of day as text, by a format such as %H:%M.
  (format STRING, time TIME) STRING
scalar PARSE_DATE: Reads a date by a format.
  (format STRING, text STRING) DATE
scalar PARSE_DATETIME: Reads a civil time by a format.
  (format STRING, text STRING) DATETIME
scalar PARSE_TIME: Reads a time of day by a format.
  (format STRING, text STRING) TIME
scalar PARSE_TIMESTAMP: Reads a timestamp by a format.
  (format STRING, text STRING, time_zone? STRING, precision? => INT64) TIMESTAMP
scalar DATE_FROM_UNIX_DATE: The date so many days after 1970-01-01.
  (days INT64) DATE
scalar UNIX_DATE: The days since 1970-01-01.
  (date DATE) INT64
scalar TIMESTAMP_SECONDS, TIMESTAMP_MILLIS, TIMESTAMP_MICROS: The timestamp so many units after the start of 1970.
  (units INT64) TIMESTAMP
scalar UNIX_SECONDS, UNIX_MILLIS, UNIX_MICROS: The units since the start of 1970.
  (timestamp TIMESTAMP) INT64
scalar MAKE_INTERVAL: An interval from its parts.
  (year? => INT64, month? => INT64, day? => INT64, hour? => INT64, minute? => INT64, second? => INT64) INTERVAL
scalar JUSTIFY_DAYS, JUSTIFY_HOURS, JUSTIFY_INTERVAL: Carries 30 days into a month, 24 hours into a day, or both.
  (interval INTERVAL) INTERVAL
`;
