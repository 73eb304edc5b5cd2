package org.loops.dsl.arch;

import com.google.common.base.Preconditions;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the processors have that a program is compiled for.
 *
 * @param name as it follows {@code -march=}
 * @param vectorBits the width of the widest word that a register can be given
 * @param runsVectorLoops whether it has all that the code of a {@code #[vector]} loop may need
 */
public record FeatureSet(
    String name, Set<Feature> features, int vectorBits, boolean runsVectorLoops) {
  public boolean allows(Instruction row) {
    return features.containsAll(row.features());
  }

  /** For a target with one level. Throws an {@link IllegalArgumentException} at any other. */
  public FeatureSet only(Optional<String> march) {
    Preconditions.checkArgument(march.orElse(name).equals(name), "the only level is %s", name);
    return this;
  }

  public List<Feature> missing(List<Feature> needed) {
    return needed.stream().filter(each -> !features.contains(each)).toList();
  }
}
