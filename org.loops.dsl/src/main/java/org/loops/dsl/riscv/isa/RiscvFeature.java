package org.loops.dsl.riscv.isa;

import java.util.Locale;
import java.util.Set;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.FeatureSet;

/** Every processor that loopc compiles for has both. */
public enum RiscvFeature implements Feature {
  I,
  M;

  public static final FeatureSet ALL = new FeatureSet("rv32im", Set.of(I, M), Integer.SIZE, false);

  @Override
  public String option() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean isBaseline() {
    return true;
  }
}
