package org.loops.dsl.arch;

/** The processor extension that an instruction needs, named as Linux lists it in /proc/cpuinfo. */
public enum Feature {
  SSE2,
  POPCNT,
  ABM,
  BMI1,
  BMI2,
  ADX,
  RDTSCP,
  AVX2,
  AVX512BW,
  AES,
  VAES,
  PCLMULQDQ,
  VPCLMULQDQ,
  SHA_NI
}
