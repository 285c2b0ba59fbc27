// Arithmetic.
export const MATH = `
scalar ABS: The number without its sign.
  (x Number) Number
scalar SIGN: -1, 0 or 1, as the number is negative, zero or positive.
  (x Number) Number
scalar CEIL, CEILING, FLOOR: The nearest whole number above or, for FLOOR, below.
  (x Real) Real
scalar ROUND: Rounds to so many decimal places, halves away from zero unless a mode says otherwise.
  (x Real, places? INT64) Real
  (x NUMERIC, places INT64, rounding_mode => STRING) NUMERIC
  (x BIGNUMERIC, places INT64, rounding_mode => STRING) BIGNUMERIC
scalar TRUNC: Cuts off after so many decimal places.
  (x Real, places? INT64) Real
scalar SQRT: The square root.
  (x Real) Real
scalar CBRT: The cube root.
  (x Real) Real
scalar EXP: e to the power of the number.
  (x Real) Real
scalar POW, POWER: One number to the power of another.
  (base Real, exponent Real) Real
scalar LN, LOG10: The natural logarithm, or that to base 10.
  (x Real) Real
scalar LOG: The logarithm to a base, or to e.
  (x Real, base? Real) Real
scalar DIV, MOD: The whole quotient, or the remainder.
  (x Exact, y Exact) Exact
scalar IEEE_DIVIDE: Divides, giving infinity or NaN in place of an error.
  (x FLOAT64, y FLOAT64) FLOAT64
scalar SAFE_DIVIDE: Divides, giving NULL in place of an error.
  (x Real, y Real) Real
scalar SAFE_ADD, SAFE_SUBTRACT, SAFE_MULTIPLY: Calculates, giving NULL on overflow.
  (x Number, y Number) Number
scalar SAFE_NEGATE: Changes the sign, giving NULL on overflow.
  (x Number) Number
scalar IS_INF, IS_NAN: Whether a float is infinite, or is not a number.
  (x FLOAT64) BOOL
scalar RAND: A random number from 0 up to 1.
  () FLOAT64
scalar SIN, COS, TAN, COT, SEC, CSC: A trigonometric function of an angle in radians.
  (angle FLOAT64) FLOAT64
scalar ASIN, ACOS, ATAN: The angle, in radians, that has this sine, cosine or tangent.
  (x FLOAT64) FLOAT64
scalar ATAN2: The angle, in radians, whose tangent is the first number over the second.
  (x FLOAT64, y FLOAT64) FLOAT64
scalar SINH, COSH, TANH, COTH, SECH, CSCH, ASINH, ACOSH, ATANH: A hyperbolic function, or with A its inverse.
  (x FLOAT64) FLOAT64
scalar COSINE_DISTANCE, EUCLIDEAN_DISTANCE: The distance between two vectors, dense or sparse.
  (a ARRAY<FLOAT64>|ARRAY<STRUCT>, b ARRAY<FLOAT64>|ARRAY<STRUCT>) FLOAT64
scalar BIT_COUNT: How many bits are set.
  (x INT64|BYTES) INT64
scalar PARSE_NUMERIC: Reads a NUMERIC, allowing commas and spaces.
  (text STRING) NUMERIC
scalar PARSE_BIGNUMERIC: Reads a BIGNUMERIC, allowing commas and spaces.
  (text STRING) BIGNUMERIC
`;
