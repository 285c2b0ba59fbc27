// Hashes, encryption, users and network addresses.
export const SECURITY = `
scalar MD5, SHA1, SHA256, SHA512 [masks]: The hash of a text, as bytes.
  (value Text) BYTES
scalar FARM_FINGERPRINT [masks]: A quick hash of a text, as an integer.
  (value Text) INT64
scalar SESSION_USER: Who runs the query.
  () STRING
scalar AEAD.ENCRYPT [masks]: Encrypts with the primary key of a keyset, differently each time.
  (keyset BYTES|STRUCT, plaintext Text, additional_data Text) BYTES
scalar DETERMINISTIC_ENCRYPT [masks]: Encrypts so that equal texts stay equal.
  (keyset BYTES|STRUCT, plaintext Text, additional_data Text) BYTES
scalar AEAD.DECRYPT_BYTES, DETERMINISTIC_DECRYPT_BYTES: Decrypts into bytes.
  (keyset BYTES|STRUCT, ciphertext BYTES, additional_data BYTES) BYTES
scalar AEAD.DECRYPT_STRING, DETERMINISTIC_DECRYPT_STRING: Decrypts into a string.
  (keyset BYTES|STRUCT, ciphertext BYTES, additional_data STRING) STRING
scalar KEYS.NEW_KEYSET: A keyset with one new key.
  (key_type STRING) BYTES
scalar KEYS.ROTATE_KEYSET: The keyset with a new primary key.
  (keyset BYTES, key_type STRING) BYTES
scalar KEYS.ADD_KEY_FROM_RAW_BYTES: The keyset with a given key added.
  (keyset BYTES, key_type STRING, key BYTES) BYTES
scalar KEYS.KEYSET_LENGTH: How many keys a keyset has.
  (keyset BYTES) INT64
scalar KEYS.KEYSET_FROM_JSON: Reads a keyset from JSON.
  (json STRING) BYTES
scalar KEYS.KEYSET_TO_JSON: Writes a keyset as JSON.
  (keyset BYTES) STRING
scalar KEYS.KEYSET_CHAIN, DLP_KEY_CHAIN: Stands for a key that Cloud KMS has wrapped.
  (kms_key STRING, wrapped BYTES) STRUCT
scalar KEYS.NEW_WRAPPED_KEYSET: A new keyset, wrapped by Cloud KMS.
  (kms_key STRING, key_type STRING) BYTES
scalar KEYS.REWRAP_KEYSET: A wrapped keyset under another key of Cloud KMS.
  (old_kms_key STRING, new_kms_key STRING, wrapped BYTES) BYTES
scalar KEYS.ROTATE_WRAPPED_KEYSET: A wrapped keyset with a new primary key.
  (kms_key STRING, wrapped BYTES, key_type STRING) BYTES
scalar DLP_DETERMINISTIC_ENCRYPT [masks]: Encrypts as Sensitive Data Protection does.
  (key BYTES|STRUCT, plaintext STRING, surrogate STRING, context? STRING) STRING
scalar DLP_DETERMINISTIC_DECRYPT: Decrypts as Sensitive Data Protection does.
  (key BYTES|STRUCT, ciphertext STRING, surrogate STRING, context? STRING) STRING
scalar NET.HOST, NET.REG_DOMAIN, NET.PUBLIC_SUFFIX: The host of a URL, its registered domain, or that domain's suffix.
  (url STRING) STRING
scalar NET.IP_FROM_STRING, NET.SAFE_IP_FROM_STRING: Reads an IP address. The safe form gives NULL for a bad one.
  (address STRING) BYTES
scalar NET.IP_TO_STRING: Writes an IP address.
  (address BYTES) STRING
scalar NET.IP_NET_MASK: A network mask of 4 or 16 bytes.
  (bytes INT64, prefix_length INT64) BYTES
scalar NET.IP_TRUNC: The subnet of an address.
  (address BYTES, prefix_length INT64) BYTES
scalar NET.IPV4_FROM_INT64: The IPv4 address that an integer stands for.
  (number INT64) BYTES
scalar NET.IPV4_TO_INT64: An IPv4 address as an integer.
  (address BYTES) INT64
`;
