// Strings, bytes, search and text analysis.
export const STRINGS = `
scalar CONCAT: Joins the values into one text; NULL if any is NULL.
  (value+ Printable) STRING
  (value+ BYTES) BYTES
scalar FORMAT: Fills in a format, as printf does.
  (format STRING, value* ANY) STRING
scalar LENGTH: The number of characters in a string, or of bytes in bytes.
  (value Text) INT64
scalar BYTE_LENGTH, OCTET_LENGTH: The number of bytes.
  (value Text) INT64
scalar CHAR_LENGTH, CHARACTER_LENGTH: The number of characters.
  (value STRING) INT64
scalar LOWER, UPPER: The text in lower or upper case.
  (value Text) Text
scalar INITCAP: Starts each word with a capital.
  (value STRING, delimiters? STRING) STRING
scalar TRIM, LTRIM, RTRIM: Takes white space, or the given characters, off both ends, the left or the right.
  (value STRING, characters? STRING) STRING
  (value BYTES, bytes BYTES) BYTES
scalar LPAD, RPAD: Pads on the left or right, or cuts, to a length.
  (value Text, length INT64, padding? Text) Text
scalar LEFT, RIGHT: So many characters from the start or the end.
  (value Text, length INT64) Text
scalar SUBSTR, SUBSTRING: The part that starts at a position, counted from 1.
  (value Text, position INT64, length? INT64) Text
scalar REPEAT: The text, so many times over.
  (value Text, times INT64) Text
scalar REVERSE: The text backwards.
  (value Text) Text
scalar REPLACE: Replaces every occurrence of one text by another.
  (value Text, from Text, to Text) Text
scalar TRANSLATE: Replaces each of some characters by its counterpart.
  (value Text, from Text, to Text) Text
scalar SPLIT: The parts between delimiters, which are commas unless told otherwise.
  (value STRING, delimiter? STRING) ARRAY<STRING>
  (value BYTES, delimiter BYTES) ARRAY<BYTES>
scalar STARTS_WITH, ENDS_WITH: Whether the text begins or ends so.
  (value Text, part Text) BOOL
scalar STRPOS: Where a part first occurs, from 1; 0 if it does not.
  (value Text, part Text) INT64
scalar INSTR: Where a part occurs for the nth time, from 1; 0 if it does not.
  (value Text, part Text, position? INT64, occurrence? INT64) INT64
scalar CONTAINS_SUBSTR: Whether a text occurs anywhere in a value, whatever its case.
  (value ANY, text STRING, json_scope? => STRING) BOOL
scalar EDIT_DISTANCE: How many single edits turn one text into the other.
  (a Text, b Text, max_distance? => INT64) INT64
scalar SOUNDEX: A code for how a word sounds in English.
  (value STRING) STRING
scalar REGEXP_CONTAINS: Whether a regular expression matches somewhere.
  (value Text, regexp Text) BOOL
scalar REGEXP_EXTRACT, REGEXP_SUBSTR: The first match, or its group; NULL if there is none.
  (value Text, regexp Text, position? INT64, occurrence? INT64) Text
scalar REGEXP_EXTRACT_ALL: Every match, or its group.
  (value Text, regexp Text) ARRAY<Text>
scalar REGEXP_INSTR: Where a match starts or ends, from 1; 0 if there is none.
  (value Text, regexp Text, position? INT64, occurrence? INT64, at_end? INT64) INT64
scalar REGEXP_REPLACE: Replaces every match.
  (value Text, regexp Text, replacement Text) Text
scalar NORMALIZE, NORMALIZE_AND_CASEFOLD: The text in a normal form of Unicode, with or without its case.
  (value STRING, form? NormalForm) STRING
scalar COLLATE: The text, to be compared under a collation.
  (value STRING, collation STRING) STRING
scalar ASCII: The code of the first character or byte.
  (value Text) INT64
scalar UNICODE: The code point of the first character.
  (value STRING) INT64
scalar CHR: The character with a code point.
  (code_point INT64) STRING
scalar TO_CODE_POINTS: The code of each character or byte.
  (value Text) ARRAY<INT64>
scalar CODE_POINTS_TO_STRING: The string of the code points.
  (code_points ARRAY<INT64>) STRING
scalar CODE_POINTS_TO_BYTES: The bytes with the codes.
  (codes ARRAY<INT64>) BYTES
scalar TO_BASE32, TO_BASE64, TO_HEX: Writes bytes as text.
  (bytes BYTES) STRING
scalar FROM_BASE32, FROM_BASE64, FROM_HEX: Reads bytes from text.
  (text STRING) BYTES
scalar SAFE_CONVERT_BYTES_TO_STRING: Reads bytes as UTF-8, replacing what is invalid.
  (bytes BYTES) STRING
scalar GENERATE_UUID: A random UUID.
  () STRING
scalar SEARCH: Whether the data holds the terms of a query. A search index speeds it up.
  (data ANY, query STRING, json_scope? => STRING, analyzer? => STRING, analyzer_options? => STRING, ...) BOOL
scalar TEXT_ANALYZE: The terms of a text.
  (text STRING, analyzer? => STRING, analyzer_options? => STRING) ARRAY<STRING>
scalar BAG_OF_WORDS: How often each term occurs.
  (terms ARRAY<STRING>) ARRAY<STRUCT<term STRING, count INT64>>
window TF_IDF: How much each term sets a document apart from the others.
  (terms ARRAY<STRING>, max_distinct_tokens? => INT64, frequency_threshold? => INT64)
    ARRAY<STRUCT<term STRING, tf_idf FLOAT64>>
`;
