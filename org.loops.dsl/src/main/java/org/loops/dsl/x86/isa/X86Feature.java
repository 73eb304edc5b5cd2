package org.loops.dsl.x86.isa;

import org.loops.dsl.arch.Feature;

/** The constants of x86, under the name of the enum that is to hold them. */
public final class X86Feature {
  public static final Feature SSE2 = Feature.SSE2;
  public static final Feature POPCNT = Feature.POPCNT;
  public static final Feature ABM = Feature.ABM;
  public static final Feature BMI1 = Feature.BMI1;
  public static final Feature BMI2 = Feature.BMI2;
  public static final Feature ADX = Feature.ADX;
  public static final Feature RDTSCP = Feature.RDTSCP;
  public static final Feature AVX2 = Feature.AVX2;
  public static final Feature AVX512BW = Feature.AVX512BW;
  public static final Feature AES = Feature.AES;
  public static final Feature VAES = Feature.VAES;
  public static final Feature PCLMULQDQ = Feature.PCLMULQDQ;
  public static final Feature VPCLMULQDQ = Feature.VPCLMULQDQ;
  public static final Feature SHA_NI = Feature.SHA_NI;

  private X86Feature() {}

  public static Feature[] values() {
    return Feature.values();
  }
}
