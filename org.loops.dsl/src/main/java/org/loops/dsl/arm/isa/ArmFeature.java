package org.loops.dsl.arm.isa;

import java.util.Locale;
import java.util.Set;
import org.loops.dsl.arch.Feature;
import org.loops.dsl.arch.FeatureSet;

/** Every Cortex-M4 has all the instructions of the table. */
public enum ArmFeature implements Feature {
  THUMB2;

  public static final FeatureSet ALL =
      new FeatureSet("armv7e-m", Set.of(THUMB2), Integer.SIZE, false);

  @Override
  public String option() {
    return name().toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean isBaseline() {
    return true;
  }
}
