package org.loops.dsl.arch;

/**
 * A job for which a shared pass writes an intrinsic, because Jasmin has no operator for it. {@link
 * Target#instructionFor} gives the row that does the job at a width of {@code n} bits.
 */
public enum Idiom {
  /** {@code flags, un = (un, un)}. */
  ADD_WITH_FLAGS,
  /** {@code flags, un = (un, un)}. */
  SUBTRACT_WITH_FLAGS,
  /** {@code flags, un = (un)}: adds 1, and leaves the carry as it is. */
  INCREMENT,
  /** The same, but it subtracts. */
  DECREMENT,
  /** {@code un = (bool)}: 1 or 0. */
  BOOL_TO_WORD,
  /** {@code un = (un)}. */
  SWAP_BYTES,
  /** {@code un = (un, lowest bit, width)}: a field, extended with zeros. */
  EXTRACT_BITS,
  /** The same, extended with its sign. */
  EXTRACT_SIGNED_BITS,
  /** {@code un = (un, un low bits, lowest bit, width)}: replaces a field of the first word. */
  INSERT_BITS,
  /** {@code un, un = (un, un)}. */
  EXCHANGE,
  /** {@code u128 = (un)}, extended with zeros. */
  WORD_TO_VECTOR,
  /** {@code un = (u128, index)}. */
  EXTRACT_LANE,
  /** {@code u128 = (u128, un, index)}. */
  INSERT_LANE,
  /** {@code un = (vector, index)}, from a vector of twice the width. */
  EXTRACT_HALF,
  /** {@code vector = (un high, un low)}. */
  JOIN_HALVES
}
