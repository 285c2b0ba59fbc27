// Arrays, ranges and the paths of graphs.
export const ARRAYS = `
scalar ARRAY_CONCAT: The arrays, joined into one.
  (array+ ARRAY<T> passes) ARRAY<T>
scalar ARRAY_FIRST, ARRAY_LAST: The first or last element. An empty array is an error.
  (array ARRAY<T> passes) T
scalar ARRAY_LENGTH: How many elements there are.
  (array ARRAY) INT64
scalar ARRAY_REVERSE: The elements in the opposite order.
  (array ARRAY<T> passes) ARRAY<T>
scalar ARRAY_SLICE: The elements between two offsets, both included.
  (array ARRAY<T> passes, start INT64, end INT64) ARRAY<T>
scalar ARRAY_TO_STRING: The elements joined into one text.
  (array ARRAY<Text>, delimiter Text, null_text? Text) Text
scalar GENERATE_ARRAY: The numbers from one to another.
  (start Number, end Number, step? Number) ARRAY<Number>
scalar GENERATE_DATE_ARRAY: The dates from one to another.
  (start DATE, end DATE, step? DateStep) ARRAY<DATE>
scalar GENERATE_TIMESTAMP_ARRAY: The timestamps from one to another.
  (start TIMESTAMP, end TIMESTAMP, step FixedStep) ARRAY<TIMESTAMP>
scalar RANGE_BUCKET: How many of the sorted boundaries are at or below the point.
  (point T:ordered, boundaries ARRAY<T>) INT64
scalar RANGE: The span from a start up to, and without, an end.
  (start Moment, end Moment) RANGE<Moment>
scalar RANGE_START, RANGE_END: One bound of a range.
  (range RANGE<Moment>) Moment
scalar RANGE_CONTAINS: Whether a range holds a point, or all of another range.
  (range RANGE<Moment>, inner RANGE<Moment>|Moment) BOOL
scalar RANGE_OVERLAPS: Whether two ranges share a point.
  (a RANGE<Moment>, b RANGE<Moment>) BOOL
scalar RANGE_INTERSECT: The part that two ranges share.
  (a RANGE<Moment>, b RANGE<Moment>) RANGE<Moment>
scalar GENERATE_RANGE_ARRAY: A range, cut into equal pieces.
  (range RANGE<Moment>, step INTERVAL, include_last_partial_range? => BOOL) ARRAY<RANGE<Moment>>
scalar SOURCE_NODE_ID, DESTINATION_NODE_ID, ELEMENT_ID: In a graph query, the id of a node or an edge.
  (element ANY) STRING
scalar LABELS: In a graph query, the labels of a node or an edge.
  (element ANY) ARRAY<STRING>
scalar NODES, EDGES, PATH_FIRST, PATH_LAST: In a graph query, the nodes, the edges or an end of a path.
  (path ANY) ANY
scalar PATH_LENGTH: In a graph query, how many edges a path has.
  (path ANY) INT64
`;
